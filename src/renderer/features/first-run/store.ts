import { create } from 'zustand'
import { failureOf, type Failure } from '@shared/errors'
import { routes } from '@shared/routes'
import { client } from '../../client'
import { navigate } from '../../router'

interface Adding {
  path: string
  pending: boolean
  failure: Failure | null
}

export const useAdding = create<Adding>(() => ({ path: '', pending: false, failure: null }))

/** Opens the repository once it is added. A folder that is refused goes to the form, with the reason. */
export async function addRepo(path: string, gitInit = false): Promise<void> {
  useAdding.setState({ path, pending: true, failure: null })
  try {
    const { id } = await client.call('repos.add', { path, gitInit })
    useAdding.setState({ path: '', pending: false })
    navigate(routes.repo(id))
  } catch (error) {
    useAdding.setState({ pending: false, failure: failureOf(error) })
    navigate(routes.add)
  }
}
