"""The debug probes on USB, and which of them may be used for flashing."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from serial.tools import list_ports

from cipherbench.console import printable, say
from cipherbench.errors import Unusable

SEGGER = "1366"
_USB_DEVICES = Path("/sys/bus/usb/devices")
# J-Link, ST-Link, DAPLink, NXP's LPC-Link and MCU-Link, and whatever calls itself CMSIS-DAP.
_PROBE = re.compile(rf"{SEGGER}:|0483:37[45]|0d28:0204|1fc9:0(090|143)|.*CMSIS.DAP")
_SERIAL = re.compile(r"\w[\w.:-]{0,63}", re.ASCII)


@dataclass(frozen=True)
class Probe:
    serial: str
    usb_id: str = ""
    """Vendor and product, as in 1366:1051."""
    product: str = "probe"
    ports: tuple[str, ...] = ()

    def __str__(self) -> str:
        ports = f" ({', '.join(self.ports)})" if self.ports else ""
        return printable(f"{self.product} {self.serial}{ports}")


def _usb_devices() -> Iterator[Probe]:
    for port in list_ports.comports():
        if port.vid is not None:
            usb_id, name = f"{port.vid:04x}:{port.pid:04x}", port.product or port.description
            yield Probe(port.serial_number or "", usb_id, name, (port.device,))
    # Only Linux also shows the probes that have no serial port.
    for folder in _USB_DEVICES.glob("*"):
        with contextlib.suppress(OSError):
            serial, vendor, model, product = (
                (folder / name).read_text("utf-8", "replace").strip()
                for name in ("serial", "idVendor", "idProduct", "product")
            )
            yield Probe(serial, f"{vendor}:{model}", product)


def attached() -> list[Probe]:
    found: dict[tuple[str, str], Probe] = {}
    for device in _usb_devices():
        if _PROBE.match(f"{device.usb_id} {device.product}"):
            key = device.usb_id, device.serial
            ports = found[key].ports if key in found else ()
            found[key] = Probe(device.serial, device.usb_id, device.product, ports + device.ports)
    return sorted(found.values(), key=str)


def is_serial(text: str) -> bool:
    """Whether text is fit to go into a flashing tool's command, some of which are scripts."""
    return bool(_SERIAL.fullmatch(text))


def choose(probes: Sequence[Probe], port: str, serial: str | None) -> Probe | None:
    """Return the probe to flash through, asking if there is doubt; None if we can see none."""
    if serial:
        same = (probe for probe in probes if probe.serial.lstrip("0") == serial.lstrip("0"))
        return next(same, Probe(serial))
    with_port = [probe for probe in probes if {port, os.path.realpath(port)} & {*probe.ports}]
    if not probes or (len(probes) == 1 and with_port):
        return next(iter(with_port), None)
    doubt = (
        f"{len(probes)} debug probes are attached"
        if len(probes) > 1
        else f"{port} does not belong to the debug probe that is attached"
    )
    listing = "".join(f"\n  {index}. {probe}" for index, probe in enumerate(probes, 1))
    if not (sys.stdin and sys.stdin.isatty()):
        raise Unusable(
            f"{doubt}:{listing}\nNothing was flashed. Name the board's with --probe SERIAL, "
            "or add --no-flash."
        )
    say(f"{doubt}:{listing}")
    default = probes.index(with_port[0]) + 1 if with_port else None
    question = "Flash through which? (Ctrl-C for none)"
    number: int = click.prompt(question, default, type=click.IntRange(1, len(probes)), err=True)
    return probes[number - 1]
