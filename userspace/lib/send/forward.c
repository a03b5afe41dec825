// SPDX-License-Identifier: MIT
/* Messages that a class has no method for. */

#include <objc/message.h>

#include "forwarding.h"
#include "kernel/report.h"
#include "send.h"

void *kobjc_forward_handler;
void *kobjc_forward_stret_handler;

void objc_setForwardHandler(void *handler, void *stret_handler)
{
	__atomic_store_n(&kobjc_forward_handler, handler, __ATOMIC_RELEASE);
	__atomic_store_n(&kobjc_forward_stret_handler, stret_handler,
			 __ATOMIC_RELEASE);
}

/* What happens while the program has no handler of its own. */
IMP kobjc_forward(struct kobjc_message *message, bool stret)
{
	id receiver = message->receiver;

	message->receiver =
		kobjc_forwarding_target(receiver, message->selector);
	if (message->receiver)
		return stret ? objc_msgSend_stret : objc_msgSend;

	kobjc_fatal("%c[%s %s]: unrecognized selector sent to %s %p",
		    object_isClass(receiver) ? '+' : '-',
		    object_getClassName(receiver),
		    sel_getName(message->selector),
		    object_isClass(receiver) ? "class" : "instance",
		    (void *)receiver);
}
