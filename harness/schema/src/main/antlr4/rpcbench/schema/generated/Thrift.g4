// Thrift's IDL. Base types are plain names here, so that a file from before "uuid" may still use that word.
grammar Thrift;

document : (definition separator?)* EOF;

definition
    : 'include' TEXT                                                              # include
    | 'cpp_include' TEXT                                                          # ignored
    | 'namespace' ('*' | name) name annotations?                                  # ignored
    | 'const' type name '=' value                                                 # constant
    | 'typedef' type name annotations?                                            # typedef
    | 'enum' name '{' enumerator* '}' annotations?                                # enumeration
    | kind=('struct' | 'union' | 'exception') name 'xsd_all'? '{' field* '}' annotations?  # struct
    | 'service' name ('extends' parent=name)? '{' function* '}' annotations?      # service
    ;

enumerator : name ('=' INTEGER)? annotations? separator?;

field
    : (INTEGER ':')? need=('required' | 'optional')? type '&'? fieldName ('=' value)?
      'xsd_optional'? 'xsd_nillable'? ('xsd_attrs' '{' field* '}')? annotations? separator?
    ;

function : oneway=('oneway' | 'async')? ('void' | type) name '(' field* ')' thrown? annotations? separator?;

thrown : 'throws' '(' field* ')';

type
    : container='map' cppType? '<' type ',' type '>' annotations?
    | container=('set' | 'list') cppType? '<' type '>' cppType? annotations?
    | name annotations?
    ;

cppType : 'cpp_type' TEXT;

value
    : INTEGER                                       # integer
    | DECIMAL                                       # decimal
    | TEXT                                          # text
    | name                                          # reference
    | '[' (value separator?)* ']'                   # list
    | '{' (value ':' value separator?)* '}'         # map
    ;

annotations : '(' (fieldName ('=' TEXT)? separator?)* ')';

name : NAME | 'async' | 'list' | 'set' | 'map';

// The compiler lets a field have most keywords as its name.
fieldName
    : name | 'namespace' | 'include' | 'cpp_include' | 'const' | 'typedef' | 'enum' | 'struct' | 'union' | 'exception'
    | 'service' | 'extends' | 'throws' | 'oneway' | 'void' | 'required' | 'optional'
    ;

separator : ',' | ';';

INTEGER : [+-]? ([0-9]+ | '0' [xX] [0-9a-fA-F]+);
DECIMAL : [+-]? ([0-9]* '.' [0-9]+ EXPONENT? | [0-9]+ EXPONENT);
fragment EXPONENT : [eE] [+-]? [0-9]+;
TEXT : '"' ('\\' . | ~["\\])* '"' | '\'' ('\\' . | ~['\\])* '\'';
NAME : [a-zA-Z_] ([a-zA-Z_0-9] | '.' [a-zA-Z_0-9])*;

SPACE : [ \t\r\n\f\u00a0]+ -> skip;
COMMENT : ('/*' .*? '*/' | ('//' | '#') ~[\r\n]*) -> skip;
