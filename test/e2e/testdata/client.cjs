// Drives deskhand with an official TypeScript client, and prints what it saw as JSON.
// node client.cjs PACKAGE PROTOCOL BINARY, with the packages on NODE_PATH.
const [name, protocol, binary] = process.argv.slice(2)
const info = { name: 'e2e', version: '1' }
const capabilities = { elicitation: { form: {} } }

/**
 * Gives a client, its transport's class, and its key for elicitation requests.
 * @returns {[object, Function, object | string]}
 */
function load() {
  if (name === 'sdk') {
    const { Client } = require('@modelcontextprotocol/sdk/client/index.js')
    const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js')
    const { ElicitRequestSchema } = require('@modelcontextprotocol/sdk/types.js')
    return [new Client(info, { capabilities }), StdioClientTransport, ElicitRequestSchema]
  }
  const { Client } = require('@modelcontextprotocol/client')
  const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio')
  const version = protocol < '2026' ? { supportedProtocolVersions: [protocol] } : { versionNegotiation: { mode: { pin: protocol } } }
  return [new Client(info, { capabilities, ...version }), StdioClientTransport, 'elicitation/create']
}

async function main() {
  const [client, Transport, elicitation] = load()
  const seen = { questions: [], errors: [] }
  const answers = [{ action: 'accept', content: { allow: true } }, { action: 'decline' }]
  client.onerror = (error) => seen.errors.push(String(error))
  client.setRequestHandler(elicitation, async (request) => {
    seen.questions.push(request.params.message)
    return answers.shift()
  })
  const transport = new Transport({ command: binary, args: ['serve'], env: process.env })
  transport.setProtocolVersion = (version) => (seen.protocol = version)
  await client.connect(transport)
  seen.protocol = client.getNegotiatedProtocolVersion?.() ?? seen.protocol

  /** @type {(name: string, args: object) => Promise<object>} */
  const call = (name, args) => client.callTool({ name, arguments: args })
  seen.instructions = client.getInstructions()
  seen.list = await client.listTools()
  seen.observed = await call('screen_observe', { window: 'probe', mode: 'native' })
  seen.counted = await call('computer_click', { label: 'Count' })
  seen.allowed = await call('computer_click', { label: 'Delete' })
  seen.declined = await call('computer_click', { label: 'Delete' })
  await client.close()
  console.log(JSON.stringify(seen))
}

main()
