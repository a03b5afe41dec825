#!/bin/bash
# SPDX-License-Identifier: MIT
# gdb on a live program, for both libraries.
. "$(dirname "$0")/session.sh"

programs=$KOBJC_BUILD/tests/debug

test_stepping_and_printing() {
	local build

	for build in O0 gcc clang; do
		expect_session "$programs/$build/shop" <<-END
			! break $(line COLD)
			! run
			> step
			-[Book restock:] (self=<Book: ADDR>, _cmd=@selector(restock:), more=0)
			BOOK_RESTOCK
			> step
			-[Item restock:] (self=<Book: ADDR>, _cmd=@selector(restock:), more=0)
			ITEM_RESTOCK
			! tbreak $(line WARM)
			! continue
			> step
			-[Book restock:] (self=<Book: ADDR>, _cmd=@selector(restock:), more=0)
			BOOK_RESTOCK
			! tbreak $(line NIL)
			! continue
			> step
			STRET
			> step
			-[Item box] (self=<Book: ADDR>, _cmd=@selector(box))
			ITEM_BOX
			! break -[Book lend_to:]
			! continue
			> print _cmd
			@selector(lend_to:)
			! tbreak $(line LOOK)
			! continue
			> print *item
			$BOOK
			> print *shelf
			Shelf = {isa = Shelf}
			> print nothing
			nil
			> print \$ivar(item, "count") += 3
			4220
			> po [item restock:[[[Book alloc] init] restock:-4200.0]]
			4237
			> po [item box]
			{width = 4237, height = 2, depth = 3}
			> po [item lend_to:nil]
			> po [item after:2 before: -2 * (1 + 2)]
			-4
			> po [item weightOf:3]
			4.5
			> po [item complain]
			That threw <Book: ADDR>
			> po @"text"
			A string literal needs the class NSString, which the program lacks.
			> po [nothing restock:1]
			nil
			> po [item absent]
			<Book: ADDR> has no method absent.
			> po 1 + ([item box])
			A message can be part of a message, but of no other expression.
			> print \$ivar(item, "absent")
			<Book: ADDR> has no ivar named absent.
			> po item
			<Book: ADDR>
			> po shelf
			a shelf of \\x1bthings
			> po \$ivar(item, "kind")
			Item
			> po nothing
			nil
			> po 8
			There is no object at 0x8.
		END
	done
}

test_step_follows_the_calls_that_stand_for_messages() {
	expect_session "$programs/O0/shop" <<-END
		! break $(line MAKE)
		! run
		> step
		-[Book init] (self=<Book: ADDR>, _cmd=@selector(init))
		BOOK_INIT
		! break $(line COLD)
		! continue
		> next
		WARM
		! run
		! break +[Book initialize]
		> step
		Breakpoint 3, +[Book initialize] (self=Book, _cmd=@selector(initialize))
		INITIALIZE
	END
}

test_stripped_programs() {
	local build shelf

	for build in O2 gcc clang; do
		strip -o stripped "$programs/$build/shop"
		# Apple's encoding of a bit-field does not say that it is signed.
		shelf=$([[ $build == O2 ]] && echo 312 || echo -200)
		expect_session ./stripped <<-END
			! break *'-[Item box]'
			! break *'-[Book(Lending) lend_to:]'
			! break +[Book initialize]
			> run
			Breakpoint 3, ADDR in +[Book initialize] ()
			> continue
			Breakpoint 1, ADDR in -[Item box] ()
			> print \$objc_self()
			<Book: ADDR>
			> print \$objc_cmd()
			@selector(box)
			> continue
			Breakpoint 2, ADDR in -[Book(Lending) lend_to:] ()
			> print *\$objc_self()
			$(sed -e 's/<Shelf: ADDR>/nil/' -e "s/-200/$shelf/" \
				-e 's/{width.*}}/{0 <repeats 16 times>, 9, 0, 0, 0, 0, 0, 0, 0}}/' <<<"$BOOK")
		END
	done
}

test_debians_lsar() {
	expect_session --args lsar "$KOBJC_BUILD/tests/gnu/archive.zip" <<-'END'
		! set breakpoint pending on
		! set print inferior-events off
		! break -[XADMacArchiveParser parse]
		! run
		> backtrace 2
		#0  ADDR in -[XADMacArchiveParser parse] ()
		#1  ADDR in -[XADArchiveParser parseWithoutExceptions] ()
		> print $objc_self()
		<XADZipParser: ADDR>
		> po $ivar($objc_self(), "dittodirectorystack")
		()
		> po [@"a:b c" stringByAppendingString:@"]"]
		a:b c]
		> po [[NSArray new] objectAtIndex:3]
		That threw <NSException: ADDR> NAME:NSRangeException REASON:Index 3 is out of range 0 (in 'objectAtIndex:') INFO:{Array = (); Count = 0; Index = 3; }
		! break +[NSNumber numberWithLongLong:]
		! continue
		> print $objc_cmd()
		@selector(numberWithLongLong:)
	END
}

test_a_zombie_prints_as_one() {
	OBJC_ZOMBIES=YES expect_session --args "$programs/O0/freed" send <<-'END'
		! run
		! frame function main
		> po ticket
		<_Zombie_Ticket: ADDR>
	END
}

run_cases
