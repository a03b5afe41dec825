/* SPDX-License-Identifier: MIT */
/*
 * What kobjc-run and the guest's init say to each other over one serial line.
 * They are built together, so the format has no version.
 *
 * The host sends a payload only when init has asked for one. That keeps less
 * than a tty's buffer in flight: UML's serial driver does not recover from
 * being throttled.
 */
#ifndef KOBJC_GUEST_PROTOCOL_H
#define KOBJC_GUEST_PROTOCOL_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>

#define INPUT_CHUNK 2048
/* A pipe that polls writable takes this much without blocking. */
#define OUTPUT_CHUNK PIPE_BUF

/* Exit statuses, as timeout(1) and env(1) use them. */
#define EXIT_TIMED_OUT 124
#define EXIT_GUEST_FAILED 125
#define EXIT_CANNOT_INVOKE 126
#define EXIT_NOT_FOUND 127

enum message_type {
	/* From init */
	MSG_WANT_REQUEST,
	MSG_WANT_INPUT, /* the command has read all input so far */
	MSG_OUTPUT, /* value: the file descriptor */
	MSG_ALIVE, /* about once a second */
	MSG_UNREAD, /* value: bytes of the last input that were left */
	MSG_FAILED, /* payload: why */
	MSG_EXITED, /* value: the wait status */

	/* From the host */
	MSG_REQUEST, /* an empty payload is the end */
	MSG_INPUT, /* an empty payload is the end */
	MSG_READER_GONE, /* value: the file descriptor */
	MSG_SIGNAL, /* value: the signal, for the command */
	MSG_SIGNAL_GROUP, /* value: the signal, for its process group */
	MSG_RESIZE, /* payload: struct winsize */
};

struct message_header {
	uint16_t type;
	uint16_t length;
	int32_t value;
};

struct message {
	struct message_header header;
	char payload[OUTPUT_CHUNK];
};

/*
 * Terminated strings follow: the working directory, the module's path (empty
 * for none), its parameters, @argc arguments and @envc variables.
 */
struct request_header {
	struct timespec now;
	uint32_t argc;
	uint32_t envc;
	uint32_t umask;
	bool is_terminal[3];
	bool stderr_is_stdout;
	struct termios terminal;
	struct winsize window;
};

/* All three return false when the other end has gone. */
bool write_all(int fd, const void *bytes, size_t length);
bool message_send(int fd, enum message_type type, int value,
		  const void *payload, size_t length);
bool message_receive(int fd, struct message *message);

#endif
