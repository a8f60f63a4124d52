// npm runs this before it packs, which is also how it installs from a git URL.
import { buildIfStale } from './lib/build.mjs'

buildIfStale()
