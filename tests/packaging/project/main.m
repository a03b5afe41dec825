// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "shapes.h"

int main(void)
{
	Square *square = [Square new];

	square.side = 3;
	printf("%s %ld\n", name_of(square), [square area]);
}
