import { onTestFinished } from 'vitest'
import { freePort } from '../sandbox'
import type { Project } from './project'

/** The database is the user's own, on their localhost. */
export const postgresql: Project = {
  toolchains: ['postgresql'],
  files: { 'check.sql': "select 'sum is ' || 1 + 2;\n" },
  async setUp({ sh }) {
    const port = String(await freePort())
    await sh('initdb --no-sync --auth trust --username sample ~/database')
    await sh('pg_ctl start --pgdata ~/database --log ~/database.log -o "-h 127.0.0.1 -p $1 -k $HOME"', port)
    onTestFinished(async () => void (await sh('pg_ctl stop --pgdata ~/database --mode immediate')))
    const psql = `psql -v ON_ERROR_STOP=1 -f check.sql postgresql://sample@localhost:${port}/postgres`
    await sh(`printf 'test:\\n\\t%s\\n' "$1" > Makefile`, psql)
    return ['--allow-host', `localhost:${port}`]
  },
  work: `echo 'select 0;' >> check.sql; make test`,
  passed: /sum is 3/,
}
