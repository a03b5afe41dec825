// SPDX-License-Identifier: MIT
/* Process 1 of a guest: runs one command for kobjc-run, which then kills it. */
#include "init.h"

#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PORT_POLL_MICROSECONDS 10000

int channel = -1;

void tell_host(enum message_type type, int value)
{
	message_send(channel, type, value, NULL, 0);
}

static _Noreturn void wait_to_be_killed(void)
{
	for (;;)
		pause();
}

void fail(const char *format, ...)
{
	char text[OUTPUT_CHUNK];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (message_send(channel, MSG_FAILED, 0, text, strlen(text)))
		wait_to_be_killed();

	/* The kernel panics, and the host shows the console. */
	fprintf(stderr, "init: %s\n", text);
	tcdrain(STDERR_FILENO);
	exit(EXIT_FAILURE);
}

int check_result(long result, const char *call)
{
	if (result < 0)
		fail("in the guest, %s: %m", call);
	return (int)result;
}

void write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0 || !write_all(fd, value, strlen(value)))
		fail("in the guest, cannot write %s to %s: %m", value, path);
	close(fd);
}

static void open_uml_channel(void)
{
	struct termios raw;

	channel = must(open("/dev/ttyS0", O_RDWR | O_NOCTTY | O_CLOEXEC));
	must(tcgetattr(channel, &raw));
	cfmakeraw(&raw);
	must(tcsetattr(channel, TCSANOW, &raw));
}

static void open_qemu_channel(void)
{
	glob_t ports;

	load_drivers();
	/* The port appears some time after its driver has loaded. */
	while (glob("/dev/vport*p1", 0, NULL, &ports))
		usleep(PORT_POLL_MICROSECONDS);
	channel = must(open(ports.gl_pathv[0], O_RDWR | O_CLOEXEC));
	globfree(&ports);
}

static char *receive_request(void)
{
	struct message message;
	char *bytes;
	size_t size;
	FILE *stream = open_memstream(&bytes, &size);

	if (!stream)
		fail("the guest is out of memory");
	do {
		tell_host(MSG_WANT_REQUEST, 0);
		if (!message_receive(channel, &message))
			fail("the host hung up");
		fwrite(message.payload, 1, message.header.length, stream);
	} while (message.header.length);
	must(fclose(stream));
	return bytes;
}

static char *take_string(char **cursor)
{
	char *string = *cursor;

	*cursor += strlen(string) + 1;
	return string;
}

static char **take_strings(char **cursor, size_t count)
{
	char **strings = (char **)calloc(count + 1, sizeof(*strings));

	if (!strings)
		fail("the guest is out of memory");
	for (size_t i = 0; i < count; i++)
		strings[i] = take_string(cursor);
	return strings;
}

static void parse_request(struct request *request, char *bytes)
{
	memcpy(&request->header, bytes, sizeof(request->header));
	bytes += sizeof(request->header);
	request->directory = take_string(&bytes);
	request->module = take_string(&bytes);
	request->parameters = take_string(&bytes);
	request->argv = take_strings(&bytes, request->header.argc);
	request->envp = take_strings(&bytes, request->header.envc);
}

int main(void)
{
	static struct request request;
	const char *guest = getenv("kobjc_guest");
	bool uml;
	int status;

	if (getpid() != 1 || !guest) {
		fputs("init: only kobjc-run starts this, in a guest\n", stderr);
		return EXIT_FAILURE;
	}
	uml = !strcmp(guest, "uml");

	mount_devices();
	if (uml)
		open_uml_channel();
	else
		open_qemu_channel();
	parse_request(&request, receive_request());
	must(clock_settime(CLOCK_REALTIME, &request.header.now));
	switch_to_host_root(uml);
	start_loopback();
	if (!uml)
		write_setting("/sys/devices/system/cpu/cpu1/online", "1");
	if (*request.module)
		load_module(request.module, request.parameters);

	status = run_command(&request);

	sync();
	unload_and_check();
	tell_host(MSG_EXITED, status);
	wait_to_be_killed();
}
