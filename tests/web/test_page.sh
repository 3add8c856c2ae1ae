#!/bin/sh
# SPDX-License-Identifier: MIT
# Machines: host
#
# Usage: test_page.sh [check_NAME | test_NAME]...
#
# The HTML report in a real browser. run.py prints the TAP.

directory=$(cd "$(dirname "$0")" && pwd)

# Debian's Selenium is for Debian's Python.
if ! command -v chromedriver >/dev/null || ! /usr/bin/python3 -c 'import selenium' 2>/dev/null; then
	echo "1..1"
	echo "ok 1 - the page # SKIP chromium-driver or python3-selenium is missing; run scripts/setup test"
	exit 0
fi

# shellcheck source=tests/mpi/launcher.sh
. "$directory/../mpi/launcher.sh"
exec /usr/bin/python3 -B "$directory/run.py" "$@"
