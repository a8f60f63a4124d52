import type { SyntaxNode } from './syntax'
import { stringsIn } from './tokens'

// What the grammars have in common, under their different names.

export const CALL = /^(?:call|call_expression|method_invocation|macro_invocation|(?:new|object_creation)_expression)$/
export const FUNCTION =
  /^(?:function_(?:declaration|definition|expression|item)|(?:arrow_|generator_)function|generator_function_declaration|(?:singleton_)?method|method_(?:declaration|definition)|func_literal|lambda|(?:lambda|closure)_expression|do_block)$/
export const IF = /^(?:if|unless|elsif|elif_clause|(?:if|unless)_(?:statement|expression|modifier))$/
export const CASE =
  /^(?:switch_(?:case|rule|block_statement_group)|expression_case|case_(?:clause|statement)|match_arm|when)$/
export const CATCH = /^(?:catch_clause|except_clause|rescue)$/

const MEMBER =
  /^(?:(?:member|subscript|selector|field)_expression|attribute|field_access|scoped_(?:type_)?identifier|scope_resolution|generic_function)$/
const PATH_FIELD =
  /^(?:function|object|property|attribute|operand|field|value|index|path|scope|name|receiver|method|macro|constructor|type)$/
const BLOCK = /^(?:block|do_block|statement_block|statement_list|body_statement|block_body|compound_statement|then)$/

/** The names along a chain of calls and members: `expect(a).not.toBe(1)` gives expect, not, toBe. */
export function pathOf(node: SyntaxNode | undefined): string[] {
  if (!node) return []
  if (node.children.length === 0) return [node.text]
  if (node.type === 'string') return stringsIn(node)
  if (!CALL.test(node.type) && !MEMBER.test(node.type)) return []
  return node.children.flatMap((child) => (PATH_FIELD.test(child.field ?? '') ? pathOf(child) : []))
}

export function nameOf(node: SyntaxNode | undefined): string {
  return pathOf(node).join('.')
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.child('arguments')?.parts ?? []
}

/** The statements of a block. Anything else is a statement by itself. */
export function statementsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node || node.type.endsWith('parameters')) return []
  if (!BLOCK.test(node.type)) return [node]
  return node.parts.flatMap(statementsOf)
}

/** The name that a function, type or variable is declared with, or that a function without one is assigned to. */
export function declaredName(node: SyntaxNode): string | undefined {
  const declarator = node.child('declarator')
  if (declarator) return declarator.children.length === 0 ? declarator.text : declaredName(declarator)
  const holder = node.field === 'value' || node.field === 'right' ? node.parent?.parts[0] : undefined
  return node.child('name')?.text ?? pathOf(holder).at(-1)
}
