-- The twin of ../specs/window.ioa. A queue is an array whose free slots are undefined.

const
  N: 2;
  W: 2;
  C: 2;
  M: 2 * W;

type
  Number: 0 .. M - 1;
  Queue: record
    length: 0 .. C;
    slots: array [0 .. C - 1] of Number;
  end;

var
  base, expected: Number;
  open: 0 .. W;
  frames, acks: Queue;

procedure push(var q: Queue; n: Number);
begin
  if q.length < C then
    q.slots[q.length] := n;
    q.length := q.length + 1;
  end;
end;

procedure pop(var q: Queue);
begin
  q.length := q.length - 1;
  for i: 0 .. C - 2 do
    if i < q.length then q.slots[i] := q.slots[i + 1]; end;
  end;
  undefine q.slots[q.length];
end;

startstate
begin
  base := 0;
  expected := 0;
  open := 0;
  frames.length := 0;
  acks.length := 0;
end;

rule "accept" open < W ==>
begin
  open := open + 1;
end;

ruleset i: 0 .. W - 1 do
  rule "transmit" i < open & frames.length < C ==>
  begin
    push(frames, (base + i) % M);
  end;
end;

rule "slide" acks.length > 0 ==>
var covered: Number;
begin
  covered := (acks.slots[0] + M - base) % M;
  if covered <= open then
    base := acks.slots[0];
    open := open - covered;
  end;
  pop(acks);
end;

rule "take" frames.length > 0 ==>
begin
  if frames.slots[0] = expected then expected := (expected + 1) % M; end;
  pop(frames);
  push(acks, expected);
end;

rule "lose a frame" frames.length > 0 ==>
begin
  pop(frames);
end;

rule "lose an ack" acks.length > 0 ==>
begin
  pop(acks);
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" (expected + M - base) % M > open ==>
begin
  error "an invariant is false";
end;
