import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { type ChatCompletionRequest, type ChatMessage, LLMock } from '@copilotkit/aimock'

/** What the scripted model sees of one request. */
export interface ModelRequest {
  model: string
  /** Names of the tools on offer. */
  tools: string[]
  /** The text of every message but the system's, oldest first. */
  messages: { role: ChatMessage['role']; text: string }[]
  /** All that the user and the tools have said since the model last spoke. */
  latest: string
}

export type Reply =
  | { say: string }
  /** Calls the CLI's shell tool, whatever its name. */
  | { run: string }
  /** Starts a subagent for each prompt, with the CLI's own tool. */
  | { delegate: string[] }
  | { call: string; input: object }
  | { status: number; message: string; type?: string }

export const TOKENS_PER_REPLY = 1050

const USAGE = {
  prompt_tokens: 1000,
  completion_tokens: 50,
  total_tokens: TOKENS_PER_REPLY,
  input_tokens: 1000,
  output_tokens: 50,
  promptTokenCount: 1000,
  candidatesTokenCount: 50,
  totalTokenCount: TOKENS_PER_REPLY,
}

const toolCall = (name: string, input: object) => ({ name, arguments: JSON.stringify(input) })

function shellCall(tools: string[], command: string) {
  if (tools.includes('exec_command')) return toolCall('exec_command', { cmd: command, yield_time_ms: 30_000 })
  const name = ['Bash', 'run_shell_command'].find((tool) => tools.includes(tool)) ?? 'bash'
  return toolCall(name, { command, description: 'Run a step' })
}

function subagentCall(tools: string[], prompt: string) {
  if (tools.includes('invoke_agent')) return toolCall('invoke_agent', { agent_name: 'generalist', prompt })
  if (tools.includes('exec_command')) return toolCall('spawn_agent', { message: prompt })
  const task = { description: 'Part of the task', prompt }
  if (tools.includes('Bash')) {
    return toolCall('Agent', { ...task, subagent_type: 'general-purpose', run_in_background: false })
  }
  if (tools.includes('view'))
    return toolCall('task', { ...task, name: 'part', agent_type: 'general-purpose', mode: 'sync' })
  return toolCall('task', { ...task, subagent_type: 'general' })
}

function describeRequest(request: ChatCompletionRequest): ModelRequest {
  const messages = request.messages
    .filter(({ role }) => role !== 'system')
    .map(({ role, content }) => ({
      role,
      text: Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? ''),
    }))
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  return {
    model: request.model,
    tools: request.tools?.map((tool) => tool.function.name) ?? [],
    messages,
    latest: unanswered.map((message) => message.text).join('\n'),
  }
}

function respond(reply: Reply, tools: string[]) {
  if ('status' in reply) return { status: reply.status, error: { message: reply.message, type: reply.type } }
  if ('say' in reply) return { content: reply.say, usage: USAGE }
  if ('run' in reply) return { toolCalls: [shellCall(tools, reply.run)], usage: USAGE }
  if ('call' in reply) return { toolCalls: [toolCall(reply.call, reply.input)], usage: USAGE }
  return { toolCalls: reply.delegate.map((prompt) => subagentCall(tools, prompt)), usage: USAGE }
}

/** Codex keeps its subagent tools in a namespace, which the mock library cannot put in a call. */
async function startFront(mockUrl: string) {
  const server = createServer(async (request, response) => {
    try {
      const body = request.method === 'POST' ? await text(request) : undefined
      const answer = await fetch(mockUrl + request.url, { method: request.method, body })
      const reply = await answer.text()
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' })
      response.end(reply.replace(/"name":"(spawn|wait)_agent"/g, '"namespace":"multi_agent_v1",$&'))
    } catch {
      response.destroy()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server
}

/** A model on loopback that speaks the Anthropic, OpenAI and Gemini protocols and says what `script` tells it to. */
export async function startMockModel(script: (request: ModelRequest) => Reply | Promise<Reply>) {
  const requests: ModelRequest[] = []
  const server = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent', chunkSize: 4096 })
  server.addFixture({
    match: { predicate: () => true },
    async response(raw) {
      const request = describeRequest(raw)
      // A request with no tools is the CLI's own housekeeping, such as making up a title.
      if (request.tools.length === 0) return { content: 'Untitled' }
      requests.push(request)
      return respond(await script(request), request.tools)
    },
  })
  const front = await startFront(await server.start())
  const tunnels: string[] = []
  front.on('connect', (request, socket) => {
    tunnels.push(request.url ?? '')
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  const host = `127.0.0.1:${(front.address() as AddressInfo).port}`
  return {
    url: `http://${host}`,
    host,
    requests,
    /** Given as the proxy, it refuses every other host and lists it here. */
    tunnels,
    async stop() {
      front.close().closeAllConnections()
      await server.stop()
    },
  }
}
