-- Reads scattered cells of one column.
--
-- KEYS: the page of each cell
-- ARGV: the width of a cell; each cell's offset in its page, joined by spaces
-- Returns the cells. One whose page is absent is empty.

local last = tonumber(ARGV[1]) - 1
local cells = {}
for offset in string.gmatch(ARGV[2], '%d+') do
  cells[#cells + 1] = redis.call('GETRANGE', KEYS[#cells + 1], offset, offset + last)
end
return cells
