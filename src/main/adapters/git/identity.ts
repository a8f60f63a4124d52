import type { Environment } from '../process/command'
import { FATAL, NO, TIMED_OUT, treeOrEmpty, type Git } from './git'

/** Long enough for a hardware key or an agent that is awake; a prompt is never answered. */
const SIGNING_LIMIT_MS = 8000
const SIGNER_FAILED = [NO, FATAL, TIMED_OUT]

export const OWN_IDENTITY: Environment = {
  GIT_AUTHOR_NAME: 'Nightloop',
  GIT_AUTHOR_EMAIL: 'nightloop@localhost',
  GIT_COMMITTER_NAME: 'Nightloop',
  GIT_COMMITTER_EMAIL: 'nightloop@localhost',
}

/** Makes commits for the branch: in the user's name where git has one, and signed where that is asked for and works. */
export class Committer {
  private signerFailed = false

  constructor(
    private readonly git: Git,
    private readonly signingLimitMs = SIGNING_LIMIT_MS,
  ) {}

  /** `author` holds git's GIT_AUTHOR variables, for a copy of someone's commit. */
  async commit(tree: string, parents: string[], message: string, author: Environment = {}): Promise<string> {
    const [named, signs] = await Promise.all([this.hasIdentity(), this.wantsSigning()])
    const args = ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree]
    const options = {
      input: `${message.replaceAll('\0', '').trimEnd()}\n`,
      env: { ...(!named && OWN_IDENTITY), ...author },
    }
    if (signs && !this.signerFailed) {
      const signed = await this.git.attempt([...args, '-S'], SIGNER_FAILED, {
        ...options,
        timeoutMs: this.signingLimitMs,
      })
      if (signed.code === 0) return signed.stdout.toString().trim()
      this.signerFailed = true
    }
    return this.git.text([...args, '--no-gpg-sign'], options)
  }

  async problem(): Promise<string | null> {
    const [named, signs] = await Promise.all([this.hasIdentity(), this.wantsSigning()])
    if (!named) {
      return 'Git does not know who you are, so the agent cannot commit. Set "git config --global user.name" and "user.email".'
    }
    if (!signs) return null
    const args = ['commit-tree', '-S', '-m', 'Signing test', await treeOrEmpty(this.git, null)]
    const { code, stderr } = await this.git.attempt(args, SIGNER_FAILED, { timeoutMs: this.signingLimitMs })
    this.signerFailed = code !== 0
    if (code === 0) return null
    const cause =
      code === null
        ? 'the signer waits for an answer that nobody can give'
        : `it fails (${stderr.trim().split('\n')[0]})`
    return `Commit signing is on, and ${cause}. Use a key that needs no prompt, or run "git config commit.gpgSign false" in this repository.`
  }

  private async hasIdentity(): Promise<boolean> {
    return (await this.git.attempt(['var', 'GIT_COMMITTER_IDENT'], [FATAL])).code === 0
  }

  private async wantsSigning(): Promise<boolean> {
    return (await this.git.text(['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true'
  }
}
