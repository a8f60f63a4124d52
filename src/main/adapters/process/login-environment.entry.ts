import { shellEnv } from 'shell-env'

delete process.env.ELECTRON_RUN_AS_NODE
void shellEnv().then((env) => process.stdout.write(JSON.stringify(env)))
