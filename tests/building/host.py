# SPDX-License-Identifier: MIT
"""host.py RUNTIME LIBRARY: prints the library's answer, or why there is none."""

import ctypes
import sys

runtime = ctypes.CDLL(sys.argv[1])
library = ctypes.CDLL(sys.argv[2])
runtime.kobjc_unavailable_reason.restype = ctypes.c_char_p
reason = runtime.kobjc_unavailable_reason()
print(reason.decode() if reason else library.ask_idle())
