use b/z.{two,One as Uno}
// About a.
use a as other
use b/z.{a_name_that_is_long, another_name_that_is_long, yet_another_name_that_is_long, last}
//// The module.
pub type Pair2<a,b>{left:a,
// Why.
right:fn(a_long_type_variable, another_long_type_variable, a_third_long_one)->b}
type E{A

B(Int)}
const numbers=[1000000,2000000,3000000,4000000,5000000,6000000,7000000,8000000,9_00_0]
const calls=[some_function(1000000),some_function(2000000),some_function(3000000),some_function(4)]
fn chain(x){ (a_long_condition(x) && another_long_condition(x)) && (x+1)*2-(3-x)>0 || yet_another_one(x) }
fn pipes(x){ x|>f(_,1)|>g(2,_)|>h(_)



  // Between.

  x
  |>list.map(fn(item){ let y=item  y+1 })|>(a&&b) }
fn branches(x){ expect True=x  when x is {A or B,C->{1} Foo{a:a,b:[_,.._rest],..}->fn(y){y}
 _->{ trace "a":1,2 }}
// At the end.
}
validator v(parameter_one: SomeLongTypeName, parameter_two: SomeOtherLongTypeName) { spend(d,r,o,t)->Bool{} }
// The last word.
