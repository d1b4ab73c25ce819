-- The script for wrk, which must run one thread. Its arguments are the method and
-- a stamp that begins each request body, or "" for no body. The file "sessions"
-- has a line a session: the cookie, a tab, and the right answer.
--
-- wrk does not say which request a response belongs to, so an answer is right
-- if some request in flight is owed it.

local requests, answers, index, owed = {}, {}, {}, {}
local stamp, sent, worker = "", 0, nil
local serial = "%010d" -- ends each body, so that every write is a change

wrong, wrong_status, last = 0, 0, 1 -- global, for done to read

function setup(thread)
  worker = thread
end

function init(args)
  stamp = args[2]
  math.randomseed(os.time())
  local blank = stamp ~= "" and serial:format(0) or ""
  for line in io.lines("sessions") do
    local cookie, answer = line:match("^(.-)\t(.*)$")
    local headers, body = { Cookie = cookie }, nil
    if stamp ~= "" then
      headers["Content-Type"], body = "text/plain", stamp .. blank
    end
    local i = #requests + 1
    requests[i] = wrk.format(args[1], nil, headers, body):sub(1, -#blank - 1)
    answers[i], index[answer], owed[answer] = answer, i, 0
  end
end

function request()
  local i = math.random(#requests)
  owed[answers[i]] = owed[answers[i]] + 1
  if stamp == "" then
    return requests[i]
  end
  sent = sent + 1
  return requests[i] .. serial:format(sent)
end

function response(status, _, body)
  if status == 200 and (owed[body] or 0) > 0 then
    owed[body], last = owed[body] - 1, index[body]
  else
    wrong, wrong_status = wrong + 1, status
  end
end

function done(summary, latency)
  local e = summary.errors
  print(string.format(
    'outcome: {"Requests":%d,"Elapsed":%d,"P99":%d,"Wrong":%d,"WrongStatus":%d,"SocketErrors":%d,"Last":%d}',
    summary.requests, summary.duration, latency:percentile(99), worker:get("wrong"), worker:get("wrong_status"),
    e.connect + e.read + e.write + e.timeout, worker:get("last") - 1))
end
