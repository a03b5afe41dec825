// SPDX-License-Identifier: MIT
/*
 * Has AddressSanitizer report a message to a freed object as a use after free.
 *
 * A send is not instrumented, and free() has overwritten the isa with a record
 * of who called it, so the send faults on a wild class. That record must stay
 * for the report, which rules out a zombie class. So this looks at the fault
 * before the sanitizer does. A program without the sanitizer gets no handler.
 */

#include <signal.h>
#include <stdint.h>
#include <ucontext.h>
#include <unwind.h>

#include "core/base/sanitizer.h"

/* No field that a send or a search reads lies further into a class. */
#define CLASS_SIZE 128

size_t asan_free_stack(void *address, void **frames, size_t count, int *thread)
	KOBJC_SANITIZER("__asan_get_free_stack");
void asan_report(uintptr_t pc, uintptr_t bp, uintptr_t sp, void *address,
		 int is_write, size_t size, uint32_t experiment)
	KOBJC_SANITIZER("__asan_report_error");

static struct sigaction sanitizer_action;

static bool is_freed(void *address)
{
	void *frame;

	return asan_free_stack(address, &frame, 1, NULL);
}

/* The receiver is in one of the registers, which differ with the CPU and the send. */
static void *find_receiver(const mcontext_t *registers, uintptr_t fault)
{
	void *const *words = (void *const *)registers;

	for (size_t i = 0; i < sizeof(*registers) / sizeof(*words); i++)
		if (!((uintptr_t)words[i] % sizeof(void *)) &&
		    is_freed(words[i]) &&
		    fault - *(uintptr_t *)words[i] < CLASS_SIZE)
			return words[i];
	return NULL;
}

/* The report's backtrace starts at the instruction that faulted. */
static _Unwind_Reason_Code report_at_fault(struct _Unwind_Context *frame,
					   void *receiver)
{
	int is_interrupted;
	uintptr_t pc = _Unwind_GetIPInfo(frame, &is_interrupted);

	if (is_interrupted)
		asan_report(pc, 0, _Unwind_GetCFA(frame), receiver, false,
			    sizeof(void *), 0);
	return _URC_NO_REASON;
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
	void *receiver = find_receiver(&((ucontext_t *)context)->uc_mcontext,
				       (uintptr_t)info->si_addr);

	if (receiver)
		_Unwind_Backtrace(report_at_fault, receiver);
	sanitizer_action.sa_sigaction(number, info, context);
}

__attribute__((constructor)) static void watch_faults(void)
{
	struct sigaction action;

	/* With handle_segv=0, faults are not the sanitizer's to report. */
	if (!asan_report || sigaction(SIGSEGV, NULL, &sanitizer_action) ||
	    !(sanitizer_action.sa_flags & SA_SIGINFO))
		return;
	action = sanitizer_action;
	action.sa_sigaction = handle_fault;
	sigaction(SIGSEGV, &action, NULL);
}
