// Decides who may use the extension.
import Gio from 'gi://Gio'
import GLib from 'gi://GLib'

/**
 * Names a file by its device and inode, which a sandbox cannot imitate as it can a path.
 * @param {string} path
 */
function identity(path) {
  try {
    return Gio.File.new_for_path(path).query_info('id::file', Gio.FileQueryInfoFlags.NONE, null).get_attribute_string('id::file')
  } catch {
    return null
  }
}

/**
 * @param {string} sender
 * @returns {Promise<number>}
 */
function processOf(sender) {
  const bus = Gio.DBus.session
  const name = 'org.freedesktop.DBus'
  const parameters = new GLib.Variant('(s)', [sender])
  return new Promise((resolve, reject) => {
    bus.call(name, '/org/freedesktop/DBus', name, 'GetConnectionUnixProcessID', parameters, null, Gio.DBusCallFlags.NONE, -1, null, (_, result) => {
      try {
        resolve(bus.call_finish(result).get_child_value(0).get_uint32())
      } catch (error) {
        reject(error)
      }
    })
  })
}

/**
 * Reports whether a connection belongs to one of the programs in callers.json. The file is read
 * each time, so setting up another copy of deskhand needs no new login.
 * @param {string} sender
 * @param {Gio.File} folder
 */
export async function isAllowed(sender, folder) {
  const program = identity(`/proc/${await processOf(sender)}/exe`)
  const file = folder.get_child('callers.json')
  if (program === null || !file.query_exists(null)) return false
  /** @type {string[]} */
  const allowed = JSON.parse(new TextDecoder().decode(file.load_contents(null)[1]))
  return allowed.some((path) => identity(path) === program)
}
