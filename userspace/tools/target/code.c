// SPDX-License-Identifier: MIT

#include "code.h"
#include "declared.h"

json_t *describe_code(struct symbols *symbols, uint64_t imp,
		      const json_t *expected)
{
	struct location code = locate(symbols, imp), block = {};

	/* The stub that enters a block is no function of a file, but the block is. */
	if (!code.binary)
		block = locate(symbols, read_block_code(symbols->pid, imp));
	if (block.binary)
		code = block;

	/* clang-format off */
	return json_pack("{so sb so so so}",
		"imp", address_value(imp),
		"block", !!block.binary,
		"symbol", code.binary ?
			function_name(code.binary, code.offset, expected) :
			json_null(),
		"file", text_value(code.binary ? code.binary->path : NULL),
		"offset", address_value(code.binary ? code.offset : 0));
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
