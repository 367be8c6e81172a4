# Compares two tables of instructions.cu: awk -f differences.awk SIMULATED REAL
# It exits with 1 if an exact instruction differs. For an approximate one it only gives the distance.
BEGIN { FS = "\t" }
NR == FNR { simulated[$1] = $0; ++expected; next }
{
  ++lines
  split(simulated[$1], ours)
  different = furthest = 0
  for (i = 2; i <= NF; ++i) {
    if (ours[i] "" == $i "") continue
    if (!different++) first = sprintf("result %d is %s in the simulator and %s on the GPU", i - 2, ours[i], $i)
    distance = ours[i] > $i ? ours[i] - $i : $i - ours[i]
    if (distance > furthest) furthest = distance
  }
  if (!different) next
  if ($1 ~ /approx|full/) {
    printf "%s: %d of %d differ, by up to %.0f in their bits\n", $1, different, NF - 1, furthest
  } else {
    printf "%s: WRONG in %d of %d; %s\n", $1, different, NF - 1, first
    ++wrong
  }
}
END {
  printf "%d of %d instructions were compared, and %d are wrong\n", lines, expected, wrong
  exit (wrong || lines != expected)
}
