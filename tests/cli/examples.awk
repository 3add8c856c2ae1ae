# SPDX-License-Identifier: MIT
#
# Usage: awk -v into=DIRECTORY -f examples.awk PAGE...
#
# Finds the examples in Markdown and man pages. Prints "NUMBER BLOCK PAGE:LINE" for
# each pfmon command, and writes these files:
#
#   NUMBER.command  the command
#   NUMBER.shown    the output that the page shows for it
#   BLOCK.sh        the block's commands, in order. Run, it leaves NUMBER.status,
#                   NUMBER.stdout and NUMBER.stderr

function write(file, text) {
	print text >>(into "/" file)
	close(into "/" file)
}

function unescape_roff(text) {
	gsub(/\\-/, "-", text)
	gsub(/\\\(aq/, "'", text)
	gsub(/\\&/, "", text)
	gsub(/\\e/, "\\", text)
	return text
}

function add_pfmon(command,    ending, stem) {
	latest = ++number
	print number, block, page ":" start
	write(number ".command", command)
	if (sub(/ *&( +#.*)?$/, "", command))
		ending = " &"
	stem = into "/" number
	write(block ".sh", "{ " command "\necho $? >" stem ".status; } >" stem ".stdout 2>" stem ".stderr" ending)
}

function add(command) {
	latest = 0
	if (command ~ /^(sudo )?([A-Z_]+=[^ ]* )*pfmon( |$)/)
		add_pfmon(command)
	else
		write(block ".sh", command)
}

# Outside a script, a command has a prompt, or else is neither a synopsis nor a drawing.
function starts_command() {
	return language == "sh" || /^\$ / || (language != "console" && /^pfmon [-a-z.]/ && !/ \[/)
}

FNR == 1 {
	page = FILENAME
	sub(/.*\//, "", page)
	inside = 0
}

/^ *```/ || /^\.E[XE]$/ {
	inside = !inside
	language = /^\.EX/ ? "console" : substr($1, 4)
	margin = match($0, /[^ ]/)
	block++
	latest = 0
	next
}

!inside { next }

{ $0 = page ~ /\.md$/ ? substr($0, margin) : unescape_roff($0) }

pending == "" && !starts_command() {
	if (latest)
		write(latest ".shown", $0)
	next
}

pending == "" {
	start = FNR
	sub(/^\$ /, "")
}

/\\$/ {
	pending = pending $0 "\n"
	next
}

{
	add(pending $0)
	pending = ""
}
