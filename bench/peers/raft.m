-- The twin of ../specs/raft.ioa.
--
-- An ask is sent once for each term and pair of nodes, so it is a flag. A vote
-- in transit is for its receiver's present term, and a term has one leader.

const
  N: 3;
  TERMS: 2;

type
  Node: 0 .. N - 1;
  Term: 1 .. TERMS;

var
  term: array [Node] of 0 .. TERMS;
  status: array [Node] of enum { follower, candidate, leader };
  voted: array [Node] of Node;
  -- By receiver, then by sender.
  votes, vote: array [Node] of array [Node] of boolean;
  ask: array [Node] of array [Term] of array [Node] of boolean;
  heartbeat: array [Node] of array [Term] of Node;

-- Moves a node to a later term, and discards what that makes stale.
procedure advance(v: Node; later: Term);
begin
  term[v] := later;
  undefine voted[v];
  for u: Node do vote[v][u] := false; end;
  for t: Term do
    if t < later then
      for u: Node do ask[v][t][u] := false; end;
      undefine heartbeat[v][t];
    end;
  end;
end;

procedure follow(v: Node; t: Term);
begin
  if t > term[v] then advance(v, t); end;
  status[v] := follower;
  for u: Node do votes[v][u] := false; end;
end;

startstate
begin
  for v: Node do
    term[v] := 0;
    status[v] := follower;
    for u: Node do
      votes[v][u] := false;
      vote[v][u] := false;
      for t: Term do ask[v][t][u] := false; end;
    end;
  end;
end;

ruleset v: Node do
  rule "time out" term[v] < TERMS & status[v] != leader ==>
  begin
    advance(v, term[v] + 1);
    status[v] := candidate;
    voted[v] := v;
    for u: Node do
      votes[v][u] := u = v;
      if u != v & term[u] <= term[v] then ask[u][term[v]][v] := true; end;
    end;
  end;

  ruleset t: Term do
    ruleset c: Node do
      rule "answer" ask[v][t][c] ==>
      begin
        ask[v][t][c] := false;
        if t > term[v] then follow(v, t); end;
        if isundefined(voted[v]) then
          voted[v] := c;
          if term[c] = t then vote[c][v] := true; end;
        end;
      end;
    end;

    rule "obey" !isundefined(heartbeat[v][t]) ==>
    begin
      undefine heartbeat[v][t];
      follow(v, t);
    end;
  end;

  ruleset voter: Node do
    rule "tally" vote[v][voter] ==>
    var count: 0 .. N;
    begin
      vote[v][voter] := false;
      if status[v] = candidate then
        votes[v][voter] := true;
        count := 0;
        for u: Node do
          if votes[v][u] then count := count + 1; end;
        end;
        if 2 * count > N then
          status[v] := leader;
          for u: Node do
            votes[v][u] := false;
            if u != v & term[u] <= term[v] then heartbeat[u][term[v]] := v; end;
          end;
        end;
      end;
    end;
  end;
end;

function one_leader(): boolean;
begin
  return forall a: Node do
    status[a] != leader | forall b: Node do a = b | status[b] != leader | term[a] != term[b] end
  end;
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" !one_leader() ==>
begin
  error "an invariant is false";
end;
