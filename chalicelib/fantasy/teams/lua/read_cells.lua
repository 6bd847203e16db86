-- Reads scattered cells of one column.
--
-- KEYS     the page of each cell
-- ARGV[1]  the width of a cell in bytes
-- ARGV[2]  each cell's offset in its page, separated by spaces
-- Returns  the cells, with '' for any whose page is missing

local last = tonumber(ARGV[1]) - 1
local cells = {}
for offset in string.gmatch(ARGV[2], '%d+') do
  cells[#cells + 1] = redis.call('GETRANGE', KEYS[#cells + 1], offset, offset + last)
end
return cells
