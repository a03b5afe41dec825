// SPDX-License-Identifier: MIT
/* NSURLSession, against a server in this process. */
#include <arpa/inet.h>

#include "foundation.h"

/* Answers one request with its first line. */
static void serve(int listener)
{
	FILE *client = fdopen(accept(listener, NULL, NULL), "r");
	char first[256], line[256];

	REQUIRE(client && fgets(first, sizeof(first), client));
	while (fgets(line, sizeof(line), client) && line[0] != '\r')
		continue;
	first[strcspn(first, "\r")] = '\0';
	dprintf(fileno(client),
		"HTTP/1.1 201 Created\r\nContent-Length: %zu\r\n\r\n%s",
		strlen(first), first);
	fclose(client);
}

static NSURL *start_server(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	REQUIRE(!bind(listener, (void *)&address, size) &&
		!listen(listener, 1));
	REQUIRE(!getsockname(listener, (void *)&address, &size));
	dispatch_async(dispatch_get_global_queue(0, 0), ^{
		serve(listener);
	});
	return [NSURL
		URLWithString:
			[NSString stringWithFormat:@"http://127.0.0.1:%d/page",
						   ntohs(address.sin_port)]];
}

TEST(a_data_task_fetches_a_page)
{
	__block NSHTTPURLResponse *reply;
	__block NSString *text;
	__block bool is_done = false;
	void (^finish)(NSData *, NSURLResponse *, NSError *) =
		^(NSData *data, NSURLResponse *response, NSError *error) {
			CHECK_TEXT(error, NULL);
			dispatch_async(dispatch_get_main_queue(), ^{
				reply = (NSHTTPURLResponse *)response;
				text = [[NSString alloc]
					initWithData:data
					    encoding:NSUTF8StringEncoding];
				is_done = true;
			});
		};

	/* Or libcurl would go through whatever proxy the environment names. */
	setenv("no_proxy", "*", 1);
	[[NSURLSession.sharedSession dataTaskWithURL:start_server()
				   completionHandler:finish] resume];
	CHECK(run_until(^{
		return is_done;
	}));
	CHECK_EQ(reply.statusCode, 201);
	CHECK_TEXT(text, "GET /page HTTP/1.1");
}
