# SPDX-License-Identifier: MIT
#
# The body of scripts/intel-cores. jq has no bitwise operators, so a mask is an
# array of bit numbers. An event is its unit mask times 256, plus its code.

def hex: ascii_downcase | ltrimstr("0x") | explode
	| reduce .[] as $c (0; . * 16 + $c - (if $c > 57 then 87 else 48 end));
def digits($n): [range($n - 1; -1; -1) as $i | (. / pow(16; $i) | floor) % 16
	| "0123456789abcdef"[.:. + 1]] | add;
def bits: ascii_downcase | ltrimstr("0x") | split("") | reverse | to_entries
	| [.[] | .key as $at | (.value | hex) as $digit | range(4)
	   | select(($digit / pow(2; .) | floor) % 2 == 1) + 4 * $at];
def mask: . as $bits | [range(15; -1; -1) as $at
	| [$bits[] - 4 * $at | select(. >= 0 and . < 4) | pow(2; .)] | add // 0 | digits(1)]
	| "0x" + (add | sub("^0+(?=.)"; ""));
def both($other): . - (. - $other);
def code: . % 256;
def number: "0x" + digits(4);

# What the driver enforces

def table($name): ($driver | split($name)[1] // error("the driver has no \($name)"))
	| split("\n};")[0] | split("/*") | map(split("*/")[-1]) | add;
def calls($name): table($name) | scan("(\\w+)\\(([^()]*)\\)")
	| {macro: .[0], args: [.[1] | scan("\\w+")]};

def constraints($name): [calls("intel_\($name)_event_constraints[]")
	| (.args[0] | hex) as $first | (.args[-1] | bits) as $counters
	| if .macro == "FIXED_EVENT_CONSTRAINT" then {event: $first, fixed: .args[1]}
	  elif .macro == "INTEL_UEVENT_CONSTRAINT" then {event: $first, $counters}
	  elif .macro == "INTEL_EVENT_CONSTRAINT" then {$first, last: $first, $counters}
	  elif .macro == "INTEL_EVENT_CONSTRAINT_RANGE"
	  then {$first, last: (.args[1] | hex), $counters}
	  elif .macro == "METRIC_EVENT_CONSTRAINT" then empty
	  else error("unknown constraint \(.macro)") end];

def registers($name): [calls("intel_\($name)_extra_regs[]")
	| {event: (.args[0] | hex), register: (.args[3] // "LDLAT"),
	   valid: (.args[2] // "0" | rtrimstr("ull") | bits)}];

def cache_events($name): table("\($name)_hw_cache_event_ids")
	| [foreach scan("\\[ *C\\((\\w+) *\\) *\\]\\s*=\\s*([-\\w{]+)") as [$key, $value] ({};
		if $key | startswith("RESULT_") then .result = $key
		elif $key | startswith("OP_") then .op = $key | .result = null
		else {cache: $key} end;
		select(.result and ($value | startswith("0x")) and ($value | hex) > 0)
		| .event = ($value | hex))]
	| if . == [] then error("cannot read \($name)'s cache events") else . end;

# What the lists allow. Several names of one list may share an event.

def listed: [.[] | select(.Counter | test("^[0-9](,[0-9])*$"))
	| (.UMask // "0" | hex % 256) as $umask
	| {event: ($umask * 256 + (.EventCode | scan("\\w+") | hex)),
	   counters: [.Counter | scan("[0-9]") | tonumber]}]
	| group_by(.event)[] | {event: .[0].event, counters: (map(.counters[]) | unique)};

# The rows: the stricter of the two, first for single events and then for whole codes

def by_code($rows; $all): . as $code
	| first(($rows[] | select(.first and .first <= $code and $code <= .last).counters), $all)
	| both($all);
def by_event($rows; $all): . as $event | code as $code
	| first(($rows[] | select(.counters) | select(.event == $event or
		(.first and .first <= $code and $code <= .last)).counters), $all) | both($all);
def counters($all): if . == $all then "ANY" elif . == [] then error("no counter") else mask end;

def event_rows($rows; $listed; $all): ($rows + $listed | map(select(.event and .counters)))
	| group_by(.event)[] | .[0].event as $event
	| reduce (.[] | select(.listed)) as $row ($event | by_event($rows; $all); both($row.counters))
	| select(. != ($event | code | by_code($rows; $all)))
	| "EVENT(\($event | number), \(counters($all)))";

def code_rows($rows; $all): reduce range(1; 256) as $code ([];
		($code | by_code($rows; $all)) as $counters
		| if .[-1].counters == $counters then .[-1].last = $code
		  else . + [{first: $code, last: $code, $counters}] end)
	| .[] | select(.counters != $all)
	| "CODES(0x\(.first | digits(2)), 0x\(.last | digits(2)), \(.counters | mask))";

def fixed_rows: .[] | select(.fixed)
	| "FIXED_\(if .event | code == 0 then "ONLY" else "TOO" end)(\(.event | number), \(.fixed))";

def register_rows: .[] | "NEEDS(\(.event | number), \(
	{RSP_0: "OFFCORE", RSP_1: "OFFCORE", LDLAT: "LATENCY", FE: "FRONTEND",
	 SNOOP_0: "SNOOP_0", SNOOP_1: "SNOOP_1"}[.register] // error("unknown \(.register)")))";

def lines($n): . as $items | range(0; length; $n) | "\t" + ($items[.:. + $n] | join(", ")) + ",";

def print_caches: "", "static const pmui_cache_events \(.)_caches = {",
	([cache_events(.)[] | "CACHE(\(.cache), \(.op[3:]), \(.result[7:])) = \(.event | number)"]
	 | lines(2)), "};";

def print_core($lists): . as [$name, $constraints, $registers, $caches]
	| constraints($constraints) as $rows | registers($registers) as $registers
	| [$lists[.[4:][]] | listed | .listed = true] as $listed
	| ($listed | map(.counters[]) | unique) as $general
	# A list that names every counter means any, and Skylake has eight without SMT.
	| ($listed | map(select(.counters != $general))) as $listed
	| ($general + [range(8)] | unique) as $all
	| ($registers | map({(.register): .valid}) | add | .RSP_0 - .RSP_1) as $first_only
	| "", "/* \(.[4:] | join(", ")) */", "static const struct pmui_rule \($name)_rules[] = {",
	  ([$rows | fixed_rows], [event_rows($rows; $listed; $all)], [code_rows($rows; $all)],
	   [$registers | register_rows] | lines(3)),
	  "\t{ 0 }", "};", "",
	  "const struct pmui_core_model pmui_\($name) = {",
	  "\tINTEL_CORE(\($name), \($caches)),",
	  "\t.implemented = \($general + [$rows[].fixed // empty | tonumber + 32] | unique | mask),",
	  ($first_only | select(. != []) | "\t.first_offcore_only = \(mask),"), "};";

add as $lists | [$cores | split("\n")[] | [scan("\\S+")] | select(. != [])] |
"// SPDX-License-" + "Identifier: MIT",
"/*",
" * Generated by scripts/intel-cores; do not edit.  The facts are from \($source):",
" * Intel's event lists in tools/perf/pmu-events/arch/x86, and what the driver in",
" * arch/x86/events/intel/core.c enforces.  Where they differ, the stricter holds.",
" */",
"#include \"event/rules.h\"", "", "/* clang-format off */",
(map(.[3]) | unique[] | print_caches), (.[] | print_core($lists))
