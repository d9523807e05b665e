-- The twin of ../specs/lock.ioa. The guards leave out steps that change nothing.

const
  N: 1;
  P: 3;

type
  Process: 0 .. P - 1;

var
  place: array [Process] of enum { idle, climbing, yielding, scanning, inside };
  level: array [Process] of 0 .. P - 1;
  next: array [Process] of Process;
  victim: array [1 .. P - 1] of Process;

procedure pass(p: Process);
begin
  next[p] := 0;
  place[p] := level[p] = P - 1 ? inside : climbing;
end;

function behind(p: Process): boolean;
begin
  return next[p] = p | level[next[p]] < level[p];
end;

startstate
begin
  for p: Process do
    place[p] := idle;
    level[p] := 0;
    next[p] := 0;
  end;
  for l: 1 .. P - 1 do victim[l] := 0; end;
end;

ruleset p: Process do
  rule "step" place[p] != scanning | behind(p) | victim[level[p]] != p ==>
  begin
    switch place[p]
    case idle:
      place[p] := climbing;
    case climbing:
      level[p] := level[p] + 1;
      place[p] := yielding;
    case yielding:
      victim[level[p]] := p;
      place[p] := scanning;
    case scanning:
      if behind(p) & next[p] < P - 1 then next[p] := next[p] + 1; else pass(p); end;
    else
      level[p] := 0;
      place[p] := idle;
    end;
  end;
end;

function mutex(): boolean;
var count: 0 .. P;
begin
  count := 0;
  for p: Process do
    if place[p] = inside then count := count + 1; end;
  end;
  return count <= 1;
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" !mutex() ==>
begin
  error "an invariant is false";
end;
