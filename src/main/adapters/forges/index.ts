export { connectForge, findTokens, type ForgeAccess } from './connect'
export { ForgeError, nullOn } from './errors'
export * from './forge'
export { byWriters, vouchedText, writersOf, type CanWrite, type VouchedText } from './trust'
