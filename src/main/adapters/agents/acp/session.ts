import {
  client,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type NewSessionResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type Stream,
} from '@agentclientprotocol/sdk/unstable'
import { messageOf } from '@shared/errors'
import { version } from '../../../../../package.json'
import { amount, fields, text } from '../output/fields'
import { report, type BridgeEvent, type BridgeOptions } from './bridge-events'

interface Hooks {
  /** The agent has a session, and is about to get the prompt. */
  onOpen: () => void
  cancelled: AbortSignal
}

/** Opens a fresh session, sends the prompt and returns how the turn ended. */
export async function runSession(
  stream: Stream,
  prompt: string,
  options: BridgeOptions,
  hooks: Hooks,
): Promise<BridgeEvent> {
  const { cancelled } = hooks
  const kinds = new Map<string, string>()
  let sessionId: string | undefined
  let logins: string[] = []

  function permit({
    toolCall,
    options: choices,
    sessionId: asker,
  }: RequestPermissionRequest): RequestPermissionResponse {
    // Some agents announce a call only by asking for it.
    if (asker === sessionId) report({ type: 'update', update: { ...toolCall, sessionUpdate: 'tool_call_update' } })
    const kind = toolCall.kind ?? kinds.get(toolCall.toolCallId) ?? 'other'
    // Once in preference to always, which the agent might save in the user's own settings.
    const wanted = (options.allowedKinds?.includes(kind) ?? true) ? ['allow_once', 'allow_always'] : ['reject_once']
    const [choice] = wanted.flatMap((name) => choices.filter((option) => option.kind === name))
    return {
      outcome:
        choice && !cancelled.aborted ? { outcome: 'selected', optionId: choice.optionId } : { outcome: 'cancelled' },
    }
  }

  async function converse(agent: ClientContext): Promise<BridgeEvent> {
    const hello = await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'nightloop', version },
      // The agent uses its own tools, inside the sandbox.
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    })
    if (hello.protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(
        `The agent speaks version ${hello.protocolVersion} of ACP, and Nightloop speaks version ${PROTOCOL_VERSION}.`,
      )
    }
    logins = (hello.authMethods ?? []).map(({ name, description }) => description || name)
    const session = await agent.request('session/new', { cwd: process.cwd(), mcpServers: [] })
    if (options.model) await chooseModel(agent, session, options.model)
    sessionId = session.sessionId
    hooks.onOpen()
    if (cancelled.aborted) return { type: 'result', stopReason: 'cancelled', tokens: null }
    cancelled.addEventListener(
      'abort',
      () => void agent.notify('session/cancel', { sessionId: session.sessionId }).catch(() => {}),
    )
    const { stopReason, usage } = await agent.request('session/prompt', {
      sessionId,
      prompt: [{ type: 'text', text: prompt }],
    })
    // Updates that arrived with the answer must be reported before it.
    await new Promise(setImmediate)
    return { type: 'result', stopReason, tokens: amount(usage?.totalTokens) }
  }

  try {
    return await client({ name: 'nightloop' })
      .onRequest('session/request_permission', ({ params }) => permit(params))
      .onNotification('session/update', ({ params: { update, sessionId: source } }) => {
        if (update.sessionUpdate === 'tool_call' && update.kind) kinds.set(update.toolCallId, update.kind)
        // Another session is a subagent's, whose words are no claim.
        if (source === sessionId) report({ type: 'update', update })
      })
      .connectWith(stream, converse)
  } catch (error) {
    if (!(error instanceof RequestError)) return { type: 'failure', message: messageOf(error) }
    const detail = text(error.data) || text(fields(error.data).details) || text(fields(error.data).message)
    const message = detail && !error.message.includes(detail) ? `${error.message}: ${detail}` : error.message
    return { type: 'refusal', code: error.code, message, logins }
  }
}

/** Never falls back to the agent's own model, which may cost more than the one that was asked for. */
async function chooseModel(
  agent: ClientContext,
  { sessionId, configOptions }: NewSessionResponse,
  model: string,
): Promise<void> {
  const option = configOptions?.find(({ category, id }) => category === 'model' || id === 'model')
  try {
    if (option) await agent.request('session/set_config_option', { sessionId, configId: option.id, value: model })
    // What agents had before configuration options.
    else await agent.request('session/set_model', { sessionId, modelId: model })
  } catch (cause) {
    throw new Error(
      `The agent did not take the model ${model} (${messageOf(cause)}). Correct it, or choose it in the agent's command.`,
      { cause },
    )
  }
}
