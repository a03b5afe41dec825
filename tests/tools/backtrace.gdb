# SPDX-License-Identifier: MIT
# Prints a backtrace at each instruction of cold.m's send that is in assembly,
# and at each call that the send makes.
set startup-with-shell off
set print frame-arguments none
set print address off

define step_to
	set $steps = 0
	while $pc != (long)&$arg0 && $steps++ < 200
		stepi
		backtrace
	end
end

tbreak send_cold
run
step_to kobjc_miss

tbreak ioctl
continue
backtrace
tbreak '+[Cold initialize]'
continue
backtrace
tbreak '+[Cold resolveClassMethod:]'
continue
backtrace

frame function kobjc_trampoline
tbreak *$pc
continue
step_to resolved_answer
