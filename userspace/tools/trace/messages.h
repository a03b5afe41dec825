/* SPDX-License-Identifier: MIT */
/* What "trace" prints: each message as it comes, or at the end their counts. */
#ifndef KOBJC_TOOLS_MESSAGES_H
#define KOBJC_TOOLS_MESSAGES_H

#include "queue.h"
#include "target/records.h"

#define LAST_MESSAGES 10

struct log {
	const struct options *options;
	struct queue out;
	/* To standard error. */
	struct queue remarks;
	long long start_ns;
	/* For classes and for metaclasses: each message, by a record's text. */
	json_t *rows[2];
	json_t *deaths;
	json_int_t count;
	json_int_t lost;
	json_int_t lost_and_printed;
};

struct message {
	/* One of the log's. */
	json_t *row;
	long long time_ns;
	pid_t thread;
	bool found;
};

/* The latest messages of one process, in case it dies. */
struct history {
	pid_t pid;
	size_t count;
	struct message messages[LAST_MESSAGES];
	json_int_t lost_since;
};

void open_log(const struct options *options, struct log *log);
PRINTF(2) void remark(struct log *log, const char *format, ...);
/* Whether it has had its --count. It then takes no more records. */
bool log_is_full(const struct log *log);
void log_record(struct log *log, struct history *history,
		const struct kobjc_record *record);
bool log_has_selector(const struct log *log, const struct pattern *pattern);
/*
 * Prints the summary or the last line. Steals @document, which says what has been
 * traced. @hurry is as for close_queue().
 */
void close_log(struct log *log, json_t *document, bool hurry);

#endif /* KOBJC_TOOLS_MESSAGES_H */
