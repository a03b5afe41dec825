// SPDX-License-Identifier: MIT

#include "code.h"
#include "declared.h"

json_t *describe_code(struct symbols *symbols, uint64_t imp,
		      const json_t *expected)
{
	uint64_t block = 0, code;

	/* The stubs that enter blocks are in no file, and the blocks' code is. */
	if (!file_start(symbols, imp))
		block = read_block_code(symbols->pid, imp);
	code = file_start(symbols, block) ? block : imp;

	/* clang-format off */
	return json_pack("{so sb so so so}",
		"imp", address_value(imp),
		"block", code != imp,
		"symbol", symbol_at(symbols, code, expected),
		"file", file_at(symbols, code),
		"offset", address_value(file_start(symbols, code) ?
			code - file_start(symbols, code) : 0));
	/* clang-format on */
}

void print_code(const json_t *code)
{
	const char *symbol = text_at(code, "symbol");
	const char *file = text_at(code, "file");

	printf("%s%s", text_at(code, "imp") ?: "0",
	       flag_at(code, "block") ? ", a block" : "");
	if (symbol)
		printf(", %s in %s", symbol, file ?: "no file");
	else if (file)
		printf(", %s+%s", file, text_at(code, "offset") ?: "0");
	else
		fputs(", in no file", stdout);
}

const char *change_word(uint32_t changed)
{
	if (!changed)
		return NULL;
	return changed == KOBJC_METHOD_EXCHANGE ? "exchanged" : "set";
}
