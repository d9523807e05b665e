-- The twin of ../specs/paxos.ioa.
--
-- A ballot has at most one value, so a vote is just its ballot, and a broadcast
-- is one flag. The guards leave out receipts that change nothing.

const
  N: 5; -- two proposers and the acceptors
  B: 2;
  QUORUM: (N - 2) / 2 + 1;

type
  Proposer: 0 .. 1;
  Acceptor: 2 .. N - 1;
  Ballot: 1 .. B;
  Vote: 0 .. B; -- 0: none
  Value: enum { red, blue };

var
  ballot, highest: array [Proposer] of Vote;
  preparing: array [Proposer] of boolean;
  heard: array [Proposer] of array [Acceptor] of boolean;
  promised, voted: array [Acceptor] of Vote;
  prepare: array [Ballot] of boolean;
  propose: array [Ballot] of Value;
  promise: array [Ballot] of array [Acceptor] of Vote;
  accepted: array [Ballot] of array [Acceptor] of boolean;

procedure forget(p: Proposer);
begin
  highest[p] := 0;
  for a: Acceptor do heard[p][a] := false; end;
end;

function quorum(var members: array [Acceptor] of boolean): boolean;
var count: 0 .. N;
begin
  count := 0;
  for a: Acceptor do
    if members[a] then count := count + 1; end;
  end;
  return count >= QUORUM;
end;

startstate
begin
  for p: Proposer do
    ballot[p] := 0;
    preparing[p] := false;
    forget(p);
  end;
  for a: Acceptor do
    promised[a] := 0;
    voted[a] := 0;
    for b: Ballot do accepted[b][a] := false; end;
  end;
  for b: Ballot do prepare[b] := false; end;
end;

ruleset b: Ballot do
  rule "start" b > ballot[(b - 1) % 2] ==>
  begin
    ballot[(b - 1) % 2] := b;
    preparing[(b - 1) % 2] := true;
    forget((b - 1) % 2);
    prepare[b] := true;
  end;

  ruleset a: Acceptor do
    rule "join" b > promised[a] & prepare[b] ==>
    begin
      promised[a] := b;
      promise[b][a] := voted[a];
    end;

    rule "accept" b >= promised[a] & !isundefined(propose[b]) & !accepted[b][a] ==>
    begin
      promised[a] := b;
      voted[a] := b;
      accepted[b][a] := true;
    end;
  end;
end;

ruleset p: Proposer do
  ruleset a: Acceptor do
    rule "gather" preparing[p] & !heard[p][a] & !isundefined(promise[ballot[p]][a]) ==>
    begin
      heard[p][a] := true;
      if promise[ballot[p]][a] > highest[p] then highest[p] := promise[ballot[p]][a]; end;
    end;
  end;

  ruleset v: Value do
    rule "pick" preparing[p] & (highest[p] = 0 | v = propose[highest[p]]) & quorum(heard[p]) ==>
    begin
      propose[ballot[p]] := v;
      preparing[p] := false;
      forget(p);
    end;
  end;
end;

function agreement(): boolean;
var chosen: Value;
begin
  undefine chosen;
  for b: Ballot do
    if !isundefined(propose[b]) & quorum(accepted[b]) then
      if !isundefined(chosen) & chosen != propose[b] then return false; end;
      chosen := propose[b];
    end;
  end;
  return true;
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" !agreement() ==>
begin
  error "an invariant is false";
end;
