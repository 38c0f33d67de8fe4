name: usb_console
build:
  cmake: .
