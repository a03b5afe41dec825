// SPDX-License-Identifier: MIT

#include <error.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

void open_log(const struct options *options, struct log *log)
{
	*log = (struct log){
		.options = options,
		.out = options->output ? open_output(options->output) : stdout,
		.rows = { json_object(), json_object() },
	};
}

bool log_is_full(const struct log *log)
{
	return log->options->count && log->count == log->options->count;
}

static json_t *row_of(struct log *log,
		      const struct kobjc_message_record *message)
{
	bool meta = message->flags & KOBJC_MESSAGE_META;
	const char *cls = record_text(message);
	const char *selector = cls + strlen(cls) + 1;
	size_t size = selector + strlen(selector) - cls;
	json_t *row = json_object_getn(log->rows[meta], cls, size);

	if (row)
		return row;
	/* clang-format off */
	row = json_pack("{so so so sb}",
		"name", method_name(meta, cls, NULL, selector),
		"class", text_value(cls),
		"selector", text_value(selector),
		"meta", meta);
	/* clang-format on */
	if (log->options->summary)
		json_object_set_new(row, "count", json_integer(0));
	json_object_setn_new_nocheck(log->rows[meta], cls, size, row);
	return row;
}

/* Frees @line. Unlike a stream, a string is written in one call. */
static void print_json_line(FILE *out, json_t *line)
{
	char *text = json_dumps(line, 0);

	fprintf(out, "%s\n", text);
	free(text);
	json_decref(line);
}

static void log_message(struct log *log,
			const struct kobjc_message_record *message)
{
	bool found = !(message->flags & KOBJC_MESSAGE_NO_METHOD);
	json_t *row = row_of(log, message), *count, *line;

	log->count++;
	if (log->options->summary) {
		count = json_object_get(row, "count");
		json_integer_set(count, json_integer_value(count) + 1);
	} else if (log->options->json) {
		line = json_pack("{ss si sb}", "kind", "message", "thread",
				 message->thread, "found", found);
		json_object_update(line, row);
		print_json_line(log->out, line);
	} else {
		fprintf(log->out, "%7d  %s%s\n", message->thread,
			text_at(row, "name"), found ? "" : " (no method)");
	}
}

static void log_loss(struct log *log, const struct kobjc_loss_record *loss)
{
	json_int_t count = (json_int_t)loss->count;

	log->lost += count;
	if (log->options->summary)
		return;
	if (log->options->json)
		print_json_line(log->out, json_pack("{ss sI}", "kind", "loss",
						    "count", count));
	else
		fprintf(log->out, "%7s  %lld lost\n", "...", count);
}

void log_record(struct log *log, const struct kobjc_record *record)
{
	if (log_is_full(log))
		return;
	if (record->kind == KOBJC_RECORD_MESSAGE)
		log_message(log, (const void *)record);
	else if (record->kind == KOBJC_RECORD_LOSS)
		log_loss(log, (const void *)record);
}

static int most_sent_first(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;
	long long lead =
		number_at(*second, "count") - number_at(*first, "count");

	if (lead)
		return lead > 0 ? 1 : -1;
	return strcmp(text_at(*first, "name"), text_at(*second, "name"));
}

static json_t *sorted_rows(const struct log *log)
{
	json_t *rows = json_array(), *row;
	const char *key;

	for (int meta = 0; meta < 2; meta++) {
		json_object_foreach(log->rows[meta], key, row) {
			json_array_append(rows, row);
		}
	}
	sort_array(rows, most_sent_first);
	return rows;
}

static void print_summary(FILE *out, const json_t *document)
{
	json_t *rows = json_object_get(document, "messages"), *row;
	long long total = number_at(document, "message_count");
	size_t i;

	fprintf(out, "%10s %6s  %s\n", "SENT", "SHARE", "MESSAGE");
	json_array_foreach(rows, i, row) {
		fprintf(out, "%10lld %5.1f%%  %s\n", number_at(row, "count"),
			100.0 * (double)number_at(row, "count") / (double)total,
			text_at(row, "name"));
	}
	fprintf(out, "%10lld %6s  all %zu\n", total, "", json_array_size(rows));
	if (number_at(document, "lost_events"))
		fprintf(out, "%10lld %6s  lost\n",
			number_at(document, "lost_events"), "");
}

void close_log(struct log *log, json_t *document)
{
	const struct options *options = log->options;

	json_object_set_new(document, "message_count",
			    json_integer(log->count));
	json_object_set_new(document, "lost_events", json_integer(log->lost));
	if (options->summary) {
		json_object_set_new(document, "messages", sorted_rows(log));
		(options->json ? print_json : print_summary)(log->out,
							     document);
	} else if (options->json) {
		json_object_set_new(document, "kind", json_string("end"));
		print_json_line(log->out, json_incref(document));
	}
	close_output(log->out, options->output ?: "standard output");

	if (log->lost)
		error(0, 0,
		      "%lld of %lld messages were lost: choose fewer, or raise --buffer-size",
		      log->lost, log->lost + log->count);
	json_decref(document);
	json_decref(log->rows[0]);
	json_decref(log->rows[1]);
}
