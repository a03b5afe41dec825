/* SPDX-License-Identifier: MIT */
#ifndef KOBJC_TOOLS_DOCTOR_DOCTOR_H
#define KOBJC_TOOLS_DOCTOR_DOCTOR_H

#include "base/tool.h"

int run_doctor(const struct options *options);

#endif /* KOBJC_TOOLS_DOCTOR_DOCTOR_H */
