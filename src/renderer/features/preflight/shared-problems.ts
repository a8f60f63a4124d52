import type { PreflightFinding } from '@shared/contract/setup'

export interface SharedProblem<Repo> {
  finding: PreflightFinding
  repos: [Repo, ...Repo[]]
}

export function isSameFinding(a: PreflightFinding, b: PreflightFinding): boolean {
  const sameRemedy = JSON.stringify(a.remedy) === JSON.stringify(b.remedy)
  return a.topic === b.topic && a.level === b.level && a.message === b.message && a.fix === b.fix && sameRemedy
}

/** The problems that more than one repository has, word for word, such as a missing login. */
export function sharedProblems<Repo>(
  repos: Repo[],
  problemsIn: (repo: Repo) => PreflightFinding[],
): SharedProblem<Repo>[] {
  const all: SharedProblem<Repo>[] = []
  for (const repo of repos) {
    for (const finding of problemsIn(repo)) {
      const known = all.find((other) => isSameFinding(other.finding, finding))
      if (!known) all.push({ finding, repos: [repo] })
      else if (!known.repos.includes(repo)) known.repos.push(repo)
    }
  }
  return all.filter((problem) => problem.repos.length > 1)
}
