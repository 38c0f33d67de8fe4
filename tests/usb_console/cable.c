/*
 * A USB host on Zephyr's virtual bus, which joins the emulator's UART to the firmware's USB
 * console. Every byte between the host tool and the harness then crosses Zephyr's own USB device
 * stack.
 */

#include <zephyr/drivers/uart.h>
#include <zephyr/drivers/usb/uhc.h>
#include <zephyr/kernel.h>

#define PACKET_BYTES 64
/* As the device stack numbers a lone CDC ACM port's endpoints. */
#define TO_CONSOLE   0x01
#define FROM_CONSOLE 0x82
/* A real host is late too: the firmware has filled the port's buffer by then. */
#define PLUG_IN_MS 300

static const struct device *const host = DEVICE_DT_GET(DT_NODELABEL(zephyr_uhc0));
static const struct device *const wire = DEVICE_DT_GET(DT_NODELABEL(uart0));
static struct usb_ep_descriptor bulk = {.wMaxPacketSize = PACKET_BYTES};
static struct usb_device console = {
	.dev_desc.bMaxPacketSize0 = PACKET_BYTES,
	.ep_out[USB_EP_GET_IDX(TO_CONSOLE)].desc = &bulk,
	.ep_in[USB_EP_GET_IDX(FROM_CONSOLE)].desc = &bulk,
};
static K_SEM_DEFINE(sent, 0, 1);

static void listen(void)
{
	uhc_ep_enqueue(host, uhc_xfer_alloc_with_buf(host, FROM_CONSOLE, &console, NULL, NULL,
						     PACKET_BYTES));
}

static int on_event(const struct device *unused, const struct uhc_event *event)
{
	if (event->type != UHC_EVT_EP_REQUEST) {
		return 0;
	}

	struct uhc_transfer *done = event->xfer;
	bool received = done->ep == FROM_CONSOLE;

	for (size_t i = 0; received && i < done->buf->len; i++) {
		uart_poll_out(wire, done->buf->data[i]);
	}
	if (done->buf != NULL) {
		uhc_xfer_buf_free(host, done->buf);
	}
	uhc_xfer_free(host, done);
	if (received) {
		listen();
	} else {
		k_sem_give(&sent);
	}
	return 0;
}

static void send(struct uhc_transfer *transfer)
{
	uhc_ep_enqueue(host, transfer);
	k_sem_take(&sent, K_FOREVER);
}

static void set_to_one(uint8_t request)
{
	struct uhc_transfer *transfer = uhc_xfer_alloc(host, 0, &console, NULL, NULL);

	transfer->setup_pkt[1] = request;
	transfer->setup_pkt[2] = 1;
	send(transfer);
	k_msleep(2);
}

static void carry(void *a, void *b, void *c)
{
	uhc_init(host, on_event, NULL);
	uhc_enable(host);
	uhc_bus_reset(host);
	k_msleep(2);
	set_to_one(USB_SREQ_SET_ADDRESS);
	console.addr = 1;
	set_to_one(USB_SREQ_SET_CONFIGURATION);
	listen();
	while (true) {
		uint8_t packet[PACKET_BYTES];
		size_t count = 0;

		while (count < sizeof(packet) && uart_poll_in(wire, &packet[count]) == 0) {
			count++;
		}
		if (count > 0) {
			struct uhc_transfer *transfer = uhc_xfer_alloc_with_buf(
				host, TO_CONSOLE, &console, NULL, NULL, count);

			net_buf_add_mem(transfer->buf, packet, count);
			send(transfer);
		}
		k_msleep(1);
	}
}

K_THREAD_DEFINE(cable, 1024, carry, NULL, NULL, NULL, K_PRIO_COOP(1), 0, PLUG_IN_MS);

/*
 * The virtual host starts each frame from the image's only timer. After a call with interrupts off
 * that timer fires several times at once, and the host then loses its transfer. A real host's
 * frames do not wait for the device, so a thread that skips the missed ones stands in for it.
 */
static struct k_timer *frame_timer;

void __wrap_z_impl_k_timer_start(struct k_timer *timer, k_timeout_t duration, k_timeout_t period)
{
	frame_timer = timer;
}

static void start_frames(void *a, void *b, void *c)
{
	while (true) {
		if (frame_timer != NULL) {
			frame_timer->expiry_fn(frame_timer);
		}
		k_msleep(1);
	}
}

K_THREAD_DEFINE(frames, 1024, start_frames, NULL, NULL, NULL, -1, 0, 0);
