-- acklab inspect: XINFO STREAM or ranges of KEYS[1], with each entry's size in place of its fields.
local function blank(entry)
  if not entry then return end
  local size = 0
  for _, text in ipairs(entry[2]) do size = size + #text + 16 end
  entry[2] = size
end

if #ARGV == 0 then
  local info = redis.pcall('XINFO', 'STREAM', KEYS[1])
  for i = 1, #info, 2 do
    if info[i] == 'first-entry' or info[i] == 'last-entry' then blank(info[i + 1]) end
  end
  return info
end

local ranges = {}
for i = 1, #ARGV, 4 do
  local command = ARGV[i] == 'XREVRANGE' and 'XREVRANGE' or 'XRANGE'
  local entries = redis.pcall(command, KEYS[1], ARGV[i + 1], ARGV[i + 2], 'COUNT', ARGV[i + 3])
  if entries.err then return entries end
  for _, entry in ipairs(entries) do blank(entry) end
  ranges[#ranges + 1] = entries
end
return ranges
