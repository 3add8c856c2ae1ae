-- SPDX-License-Identifier: MIT
-- Errors and coroutines make the interpreter use longjmp.
local squares = {}
for i = 1, 500 do squares[i] = math.floor(math.sqrt(i) * 1000) % 97 end
table.sort(squares, function(a, b) return a > b end)
print(table.concat(squares, " ", 1, 20))

for i = 1, 30 do print(pcall(error, "failure " .. i)) end

local count = coroutine.wrap(function() for i = 1, 40 do coroutine.yield(i / 3) end end)
for _ = 1, 40 do print(string.format("%.4f", count())) end

print((string.gsub(string.rep("call tracing ", 5), "%w+", string.upper)))
collectgarbage()
