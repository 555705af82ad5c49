// Gives cua-driver, which runs inside Node, a line a call: {name, args} in; its own timing and result out.
// It is copied beside the installed package and run there.
import { createInterface } from 'node:readline'
import { CuaDriver } from '@trycua/cua-driver'

const driver = CuaDriver.create(undefined)
const tools = JSON.parse(await driver.listToolsJson())
const listed = (tools.tools ?? tools).map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))
console.log(JSON.stringify({ bytes: Buffer.byteLength(JSON.stringify(listed)) }))

for await (const line of createInterface({ input: process.stdin })) {
  const { name, args } = JSON.parse(line)
  const start = performance.now()
  const result = await driver.callTool(name, JSON.stringify(args))
  const ms = performance.now() - start
  console.log(JSON.stringify({
    ms,
    bytes: Buffer.byteLength(result.rawJson),
    error: result.isError ? result.text : '',
    data: JSON.parse(result.structuredJson ?? '{}'),
  }))
}
await driver.shutdown()
