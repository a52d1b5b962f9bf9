function elimination_order(candidates, ballots) {
  const out = [];
  const rounds = [];
  while (out.length < candidates) {
    const votes = Array(candidates).fill(0);
    for (const ballot of ballots) {
      const running = ballot.filter((candidate) => !out.includes(candidate));
      if (running.length > 0) votes[running[0]]++;
    }
    rounds.unshift(votes);
    let tied = [...votes.keys()].filter((candidate) => !out.includes(candidate));
    for (const round of rounds) {
      const fewest = Math.min(...tied.map((candidate) => round[candidate]));
      tied = tied.filter((candidate) => round[candidate] === fewest);
    }
    out.push(Math.max(...tied));
  }
  return out;
}
