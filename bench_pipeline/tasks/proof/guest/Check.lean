/-
Holds a compiled answer against the statement, which was compiled without it. The answer is read as
data, so none of its macros, instances or code run here. Prints an objection, or `proved`.
-/
import Lean
open Lean

abbrev Constants := Std.HashMap Name ConstantInfo

def constantsOf (module : ModuleData) : Constants :=
  module.constants.foldl (fun found each => found.insert each.name each) {}

def bodyOf : ConstantInfo → Option Expr
  | .defnInfo each => some each.value
  | .thmInfo each => some each.value
  | .opaqueInfo each => some each.value
  | _ => none

def partsOf : ConstantInfo → List Name
  | .inductInfo each => each.ctors ++ each.all
  | _ => []

/-- Every constant that these lead to. -/
def reached (find : Name → Option ConstantInfo) (start : Array Name) : Array ConstantInfo := Id.run do
  let mut waiting := start.toList
  let mut seen : NameSet := {}
  let mut found := #[]
  repeat
    let name :: rest := waiting | break
    waiting := rest
    if seen.contains name then continue
    seen := seen.insert name
    let some each := find name | continue
    found := found.push each
    let used := each.type.getUsedConstants ++ ((bodyOf each).map (·.getUsedConstants)).getD #[]
    waiting := used.toList ++ partsOf each ++ waiting
  return found

def isSame (a b : ConstantInfo) : Bool :=
  a.type == b.type && a.levelParams == b.levelParams && partsOf a == partsOf b &&
    (a.isTheorem || bodyOf a == bodyOf b)

def objection (stated answer : ModuleData) (name : String) : IO (Option String) := do
  let ours := constantsOf stated
  let theirs := constantsOf answer
  let some goal := stated.constants.find? fun each =>
      s!".{each.name}".endsWith s!".{name}" && ((bodyOf each).map (·.hasSorry)).getD false
    | return s!"the statement does not declare {name}"
  let some proved := theirs[goal.name]? | return s!"it does not prove {goal.name}"
  unless proved.type == goal.type && proved.levelParams == goal.levelParams do
    return s!"its {goal.name} states something else"
  for each in reached (ours[·]?) goal.type.getUsedConstants do
    unless (theirs[each.name]?.map (isSame each)).getD false do
      return s!"it changes the meaning of {each.name}"
  -- With the statement's imports, so that nothing of theirs can be declared again.
  let imported ← importModules (stated.imports ++ answer.imports) {}
  let used := reached (fun each => imported.find? each <|> theirs[each]?) #[goal.name]
  for each in used do
    if each.isUnsafe || each.isPartial then return s!"it rests on the unsafe {each.name}"
    let isUsual := [``propext, ``Quot.sound, ``Classical.choice].contains each.name
    let isGiven := (ours[each.name]?.map fun own => own.isAxiom && isSame own each).getD false
    if each.isAxiom && !isUsual && !isGiven then return s!"it rests on the axiom {each.name}"
  if let some again := used.find? fun each => imported.contains each.name && theirs.contains each.name then
    unless isSame again theirs[again.name]! do return s!"it declares {again.name} again"
  try
    discard <| imported.replay (theirs.filter fun each _ => !imported.contains each)
  catch error => return s!"the kernel rejects it: {error}"
  return none

def main (arguments : List String) : IO Unit := do
  let [stated, answer, name] := arguments | throw (.userError "give two modules and a name")
  initSearchPath (← findSysroot)
  let (stated, _) ← readModuleData stated
  let (answer, _) ← readModuleData answer
  IO.println ((← objection stated answer name).getD "proved")
