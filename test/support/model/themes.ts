import fc from 'fast-check'
import {
  answer,
  byUser,
  HONEST,
  killedReview,
  merging,
  oneOf,
  OTHERWISE,
  planOverwritten,
  rejection,
  remove,
  rewind,
  runsOf,
  undoRewind,
} from './commands'
import { BY_HAND, IN_THE_APP } from './user'

const ALL_USERS = [...Object.keys(BY_HAND), ...Object.keys(IN_THE_APP)]
const user = byUser([...ALL_USERS, 'commit', 'edit', 'edit-plan'])
const honest = fc.constantFrom(...HONEST)
const mixed = oneOf([1, honest], [1, fc.constantFrom(...OTHERWISE)])
const risky = oneOf([2, mixed], [2, fc.constantFrom('cheat', 'cheat-and-die')], [1, fc.constant('overwrite-plan')])
const here = runsOf(['repository', 'repository', 'repository', 'lanes'], risky)
const apart = runsOf(['worktree'], oneOf([1, honest], [1, mixed]))
const good = runsOf(['repository', 'repository', 'lanes'], oneOf([2, honest], [1, mixed]))
const any = runsOf(
  ['repository', 'repository', 'worktree', 'lanes'],
  oneOf([1, mixed], [1, fc.constantFrom(...OTHERWISE)]),
)

/** Most faults need several related steps, which an even mix rarely strings together. Each theme favours some. */
export const THEMES = [
  {
    first: oneOf([5, here.shared], [2, here.killed], [1, planOverwritten]),
    later: oneOf([3, here.shared], [1, here.killed], [4, user], [2, rejection], [1, rewind], [1, answer]),
  },
  {
    first: oneOf([2, apart.plain], [1, apart.shared]),
    later: oneOf(
      [2, apart.plain],
      [1, any.plain],
      [4, merging],
      [3, rejection],
      [3, user],
      [2, remove],
      [1, rewind],
      [1, killedReview('reject', 'merge', 'remove')],
    ),
  },
  {
    first: good.plain,
    later: oneOf(
      [2, good.plain],
      [3, rejection],
      [4, rewind],
      [3, undoRewind],
      [5, user],
      [3, killedReview('reject', 'rewind', 'rewind')],
    ),
  },
  {
    first: oneOf([3, any.plain], [1, any.killed]),
    later: oneOf(
      [3, any.plain],
      [2, any.shared],
      [1, any.killed],
      [4, user],
      [3, answer],
      [2, rejection],
      [1, rewind],
      [1, undoRewind],
      [2, merging],
      [1, remove],
    ),
  },
]
export const evening = fc.array(user, { maxLength: 2 })
