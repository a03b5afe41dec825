/* SPDX-License-Identifier: MIT */
/* What "trace" prints: each message as it comes, or at the end their counts. */
#ifndef KOBJC_TOOLS_MESSAGES_H
#define KOBJC_TOOLS_MESSAGES_H

#include "target/records.h"

struct log {
	const struct options *options;
	FILE *out;
	/* For classes and for metaclasses: each message, by a record's text. */
	json_t *rows[2];
	json_int_t count;
	json_int_t lost;
};

void open_log(const struct options *options, struct log *log);
/* Whether it has had its --count. It then takes no more records. */
bool log_is_full(const struct log *log);
void log_record(struct log *log, const struct kobjc_record *record);
/* Prints the summary or the last line. Steals @document, which says what has been traced. */
void close_log(struct log *log, json_t *document);

#endif /* KOBJC_TOOLS_MESSAGES_H */
