-- The twin of ../specs/ricart.ioa.
--
-- Each request is in one of four phases, which tell all that is in transit,
-- deferred or awaited. A request in transit carries its sender's stamp.

const
  N: 3;
  K: 2;

type
  Node: 0 .. N - 1;

var
  status: array [Node] of enum { idle, waiting, inside };
  clock, stamp: array [Node] of 0 .. K;
  -- By requester, then by the node that is asked.
  phase: array [Node] of array [Node] of enum { settled, asked, deferred, replied };

startstate
begin
  for v: Node do
    status[v] := idle;
    clock[v] := 0;
    stamp[v] := 0;
    for u: Node do phase[v][u] := settled; end;
  end;
end;

ruleset v: Node do
  rule "ask" status[v] = idle & clock[v] < K ==>
  begin
    clock[v] := clock[v] + 1;
    stamp[v] := clock[v];
    status[v] := waiting;
    for u: Node do
      if u != v then phase[v][u] := asked; end;
    end;
  end;

  rule "leave" status[v] = inside ==>
  begin
    for u: Node do
      if phase[u][v] = deferred then phase[u][v] := replied; end;
    end;
    status[v] := idle;
    stamp[v] := 0;
  end;

  ruleset u: Node do
    rule "consider" phase[u][v] = asked ==>
    begin
      if stamp[u] > clock[v] then clock[v] := stamp[u]; end;
      if status[v] = inside
        | (status[v] = waiting & (stamp[v] < stamp[u] | (stamp[v] = stamp[u] & v < u))) then
        phase[u][v] := deferred;
      else
        phase[u][v] := replied;
      end;
    end;

    rule "collect" phase[v][u] = replied ==>
    begin
      phase[v][u] := settled;
      if forall w: Node do phase[v][w] = settled end then status[v] := inside; end;
    end;
  end;
end;

function mutex(): boolean;
var count: 0 .. N;
begin
  count := 0;
  for v: Node do
    if status[v] = inside then count := count + 1; end;
  end;
  return count <= 1;
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" !mutex() ==>
begin
  error "an invariant is false";
end;
