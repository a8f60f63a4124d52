export { desktop } from './bridge'
export { client, follow } from './client'
export * from './hooks'
export { useOverview, useRepo } from './overview'
