-- The twin of ../specs/german.ioa. Each channel is one slot for each cache.

const
  N: 3; -- the home and the caches
  D: 2;

type
  Cache: 1 .. N - 1;
  Data: 1 .. D;
  Line: enum { invalid, shared, exclusive };
  Order: enum { grant_shared, grant_exclusive, invalidate };

var
  line, request: array [Cache] of Line; -- invalid: no request
  data, order_data, ack_data: array [Cache] of Data;
  order: array [Cache] of Order;
  ack, sharers, to_recall: array [Cache] of boolean;
  memory, latest: Data;
  owned: boolean;
  client: Cache;
  wanted: Line;

function conflict(): boolean;
begin
  return owned | (wanted = exclusive & exists c: Cache do sharers[c] end);
end;

startstate
begin
  for c: Cache do
    line[c] := invalid;
    request[c] := invalid;
    ack[c] := false;
    sharers[c] := false;
    to_recall[c] := false;
  end;
  memory := 1;
  latest := 1;
  owned := false;
  wanted := invalid;
end;

ruleset c: Cache do
  rule "miss shared" request[c] = invalid & line[c] = invalid ==>
  begin
    request[c] := shared;
  end;

  rule "miss exclusive" request[c] = invalid & line[c] != exclusive ==>
  begin
    request[c] := exclusive;
  end;

  ruleset d: Data do
    rule "store" line[c] = exclusive & latest != d ==>
    begin
      data[c] := d;
      latest := d;
    end;
  end;

  rule "fill" !isundefined(order[c]) & order[c] != invalidate ==>
  begin
    line[c] := order[c] = grant_shared ? shared : exclusive;
    data[c] := order_data[c];
    undefine order[c];
    undefine order_data[c];
  end;

  rule "evict" !isundefined(order[c]) & order[c] = invalidate & !ack[c] ==>
  begin
    ack[c] := true;
    if line[c] = exclusive then ack_data[c] := data[c]; end;
    line[c] := invalid;
    undefine data[c];
    undefine order[c];
  end;

  rule "admit" isundefined(client) & request[c] != invalid ==>
  begin
    client := c;
    wanted := request[c];
    to_recall := sharers;
    request[c] := invalid;
  end;

  rule "recall" to_recall[c] & !isundefined(client) & isundefined(order[c]) & conflict() ==>
  begin
    order[c] := invalidate;
    to_recall[c] := false;
  end;

  rule "collect" ack[c] & !isundefined(client) ==>
  begin
    sharers[c] := false;
    if !isundefined(ack_data[c]) then memory := ack_data[c]; end;
    owned := false;
    ack[c] := false;
    undefine ack_data[c];
  end;
end;

rule "answer" !isundefined(client) & isundefined(order[client]) & !conflict() ==>
begin
  order[client] := wanted = shared ? grant_shared : grant_exclusive;
  order_data[client] := memory;
  sharers[client] := true;
  owned := wanted = exclusive;
  wanted := invalid;
  undefine client;
end;

function coherent(): boolean;
begin
  return forall a: Cache do
    line[a] != exclusive | forall b: Cache do a = b | line[b] = invalid end
  end;
end;

function current(): boolean;
begin
  return (owned | memory = latest) & forall c: Cache do line[c] = invalid | data[c] = latest end;
end;

-- Rumur checks an invariant once per transition, but a guard once per state.
rule "invariant broken" !(coherent() & current()) ==>
begin
  error "an invariant is false";
end;
