// SPDX-License-Identifier: MIT

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

void open_log(const struct options *options, struct log *log)
{
	FILE *out = options->output ? open_output(options->output) : stdout;

	*log = (struct log){
		.options = options,
		.rows = { json_object(), json_object() },
		.deaths = json_array(),
		.start_ns = monotonic_ns(),
	};
	open_queue(&log->out, fileno(out),
		   options->output ?: "standard output");
	open_queue(&log->remarks, fileno(stderr), NULL);
}

void remark(struct log *log, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("kobjc: ", log->remarks.stream);
	vfprintf(log->remarks.stream, format, arguments);
	fputc('\n', log->remarks.stream);
	fflush(log->remarks.stream);
	va_end(arguments);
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

static json_t *describe_message(pid_t pid, const struct message *message)
{
	json_t *line = json_pack("{ss sI si si sb}", "kind", "message",
				 "time_ns", message->time_ns, "pid", pid,
				 "thread", message->thread, "found",
				 message->found);

	json_object_update(line, message->row);
	json_object_del(line, "count");
	return line;
}

static void print_message(FILE *out, pid_t pid, const struct message *message)
{
	fprintf(out, "%11.6f %7d %7d  %s%s\n",
		(double)message->time_ns / NS_PER_S, pid, message->thread,
		text_at(message->row, "name"),
		message->found ? "" : " (no method)");
}

/* Losses are printed before the next message for which the output has room. */
static void print_losses(struct log *log)
{
	json_int_t count = log->lost - log->lost_and_printed;

	log->lost_and_printed = log->lost;
	if (!count || log->options->summary)
		return;
	if (log->options->json)
		print_json_line(log->out.stream,
				json_pack("{ss sI}", "kind", "loss", "count",
					  count));
	else
		fprintf(log->out.stream, "%27s  %lld lost\n", "...", count);
}

static void log_message(struct log *log, struct history *history,
			const struct kobjc_message_record *record)
{
	struct message *message =
		&history->messages[history->count++ % LAST_MESSAGES];
	json_t *count;

	*message = (struct message){
		.row = row_of(log, record),
		.time_ns = (long long)record->time - log->start_ns,
		.thread = record->thread,
		.found = !(record->flags & KOBJC_MESSAGE_NO_METHOD),
	};
	history->lost_since = 0;
	if (queue_is_full(&log->out)) {
		log->lost++;
		return;
	}

	log->count++;
	print_losses(log);
	if (log->options->summary) {
		count = json_object_get(message->row, "count");
		json_integer_set(count, json_integer_value(count) + 1);
	} else if (log->options->json) {
		print_json_line(log->out.stream,
				describe_message(history->pid, message));
	} else {
		print_message(log->out.stream, history->pid, message);
	}
}

static void log_death(struct log *log, const struct history *history,
		      int signal)
{
	/* Somebody meant these, so what came before is no cause. */
	bool explain = history->count && signal != SIGINT &&
		       signal != SIGTERM && signal != SIGHUP;
	size_t kept = history->count < LAST_MESSAGES ? history->count :
						       LAST_MESSAGES;
	const char *name = sigabbrev_np(signal) ?: "RT";
	json_t *last = json_array();

	remark(log, "process %d was killed by SIG%s%s", history->pid, name,
	       explain ? ", after these messages:" : "");
	for (size_t i = history->count - kept; i < history->count; i++) {
		const struct message *message =
			&history->messages[i % LAST_MESSAGES];

		json_array_append_new(last,
				      describe_message(history->pid, message));
		if (explain)
			print_message(log->remarks.stream, history->pid,
				      message);
	}
	if (explain && history->lost_since)
		remark(log, "and after %lld more, which were lost",
		       history->lost_since);
	fflush(log->remarks.stream);

	/* clang-format off */
	json_array_append_new(log->deaths, json_pack("{si so so sI}",
		"pid", history->pid,
		"signal", json_sprintf("SIG%s", name),
		"last_messages", last,
		"lost_since", history->lost_since));
	/* clang-format on */
}

void log_record(struct log *log, struct history *history,
		const struct kobjc_record *record)
{
	const struct kobjc_death_record *death = (const void *)record;
	const struct kobjc_loss_record *loss = (const void *)record;

	if (log_is_full(log))
		return;
	if (record->kind == KOBJC_RECORD_MESSAGE)
		log_message(log, history, (const void *)record);
	if (record->kind == KOBJC_RECORD_DEATH)
		log_death(log, history, (int)death->signal);
	if (record->kind == KOBJC_RECORD_LOSS) {
		log->lost += (json_int_t)loss->count;
		history->lost_since += (json_int_t)loss->count;
	}
}

bool log_has_selector(const struct log *log, const struct pattern *pattern)
{
	const char *key;
	json_t *row;

	/* A key is the class's name and then the selector's, each terminated. */
	for (int meta = 0; meta < 2; meta++) {
		json_object_foreach(log->rows[meta], key, row) {
			if (pattern_matches(pattern, key + strlen(key) + 1))
				return true;
		}
	}
	return false;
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

void close_log(struct log *log, json_t *document, bool hurry)
{
	const struct options *options = log->options;

	json_object_set_new(document, "message_count",
			    json_integer(log->count));
	json_object_set_new(document, "lost_events", json_integer(log->lost));
	json_object_set_new(document, "deaths", log->deaths);
	print_losses(log);
	if (options->summary) {
		json_object_set_new(document, "messages", sorted_rows(log));
		(options->json ? print_json : print_summary)(log->out.stream,
							     document);
	} else if (options->json) {
		json_object_set_new(document, "kind", json_string("end"));
		print_json_line(log->out.stream, json_incref(document));
	}
	close_queue(&log->out, hurry);

	if (log->lost)
		remark(log,
		       "%lld of %lld messages were lost: choose fewer, read them faster, or raise --buffer-size",
		       log->lost, log->lost + log->count);
	close_queue(&log->remarks, hurry);
	json_decref(document);
	json_decref(log->rows[0]);
	json_decref(log->rows[1]);
}
