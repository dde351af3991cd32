//! `cueline rig`, and `cueline import` of FBX.

use cueline_tests::corpus;
use serde_json::{Value, json};

use crate::Project;

/// A square of 100 cm in a file where Z is up, with a morph target and a texture that lies elsewhere.
const SQUARE: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::Square", "Mesh" {
    Vertices: *12 { a: 0,0,0,100,0,0,100,0,100,0,0,100 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::Square", "Mesh" { Version: 232 }
  Deformer: 3, "Deformer::Shapes", "BlendShape" { Version: 100 }
  Deformer: 4, "SubDeformer::Shapes.smile", "BlendShapeChannel" { DeformPercent: 0 FullWeights: *1 { a: 100 } }
  Geometry: 5, "Geometry::smile", "Shape" { Indexes: *1 { a: 0 } Vertices: *3 { a: 10,0,0 } }
  Material: 6, "Material::Paint", "" { ShadingModel: "lambert" }
  Texture: 7, "Texture::Paint", "" { FileName: "C:\art\maps\paint.png" RelativeFilename: "..\maps\paint.png" }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OO",6,2
  C: "OP",7,6, "DiffuseColor"
}
"#;

fn described(project: &Project, model: &str) -> Value {
    let run = project.run(&format!("rig {model} --json"));
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr))
}

#[test]
fn an_fbx_becomes_a_glb_in_metres_with_y_up_and_replaces_nothing_unasked() {
    let project = Project::new().with("square.fbx", SQUARE);
    let run = project.run("import square.fbx --out models");
    assert!(
        run.status == Some(0) && run.stderr.contains("paint.png` of `Paint` is not beside"),
        "{}",
        run.stderr
    );
    let found = described(&project, "models/square.glb");
    assert_eq!((&found["height"], &found["morphs"]), (&json!(1.0), &json!(["smile"])));

    let project = project.with("maps/paint.png", b"\x89PNG, the texture");
    assert!(project.run("import square.fbx --out models").stderr.contains("exists already"));
    assert_eq!(project.run("import square.fbx --out models --force").status, Some(0));
    assert!(
        String::from_utf8_lossy(&std::fs::read(project.path("models/square.glb")).unwrap())
            .contains("the texture")
    );
}

#[test]
fn what_an_import_leaves_out_is_named() {
    let objects = r#"Objects: {
  Texture: 8, "Texture::Gloss", "" { RelativeFilename: "gloss.png" }
  AnimationStack: 9, "AnimStack::Blush", "" { }
  AnimationLayer: 10, "AnimLayer::Base", "" { }
  AnimationCurveNode: 11, "AnimCurveNode::DiffuseColor", "" { }
  AnimationCurve: 12, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 } KeyValueFloat: *2 { a: 0,1 }
    KeyAttrFlags: *1 { a: 4 } KeyAttrDataFloat: *4 { a: 0,0,0,0 } KeyAttrRefCount: *1 { a: 2 }
  }"#;
    let connections = r#"Connections: {
  C: "OP",8,6, "SpecularColor"
  C: "OO",10,9
  C: "OO",11,10
  C: "OP",11,6, "DiffuseColor"
  C: "OP",12,11, "d|X""#;
    let fbx = SQUARE.replace("Objects: {", objects).replace("Connections: {", connections);
    let said = Project::new().with("square.fbx", fbx).run("import square.fbx --out .").stderr;
    for loss in ["the map `SpecularColor` of `Paint`", "keys of `Blush` on `DiffuseColor`"] {
        assert!(said.contains(loss), "{said}");
    }
    assert!(!said.contains("the map `DiffuseColor`"), "{said}");
}

#[test]
fn a_cut_off_fbx_is_refused_and_nothing_is_written() {
    let project = Project::new().with("square.fbx", &SQUARE[..SQUARE.find("100,0,100").unwrap()]);
    let run = project.run("import square.fbx --out models");
    assert!(run.status == Some(2) && run.stderr.contains("not a whole FBX file"), "{}", run.stderr);
    assert!(!project.path("models").exists());
}

#[test]
fn a_character_from_mixamo_arrives_with_its_roles_and_its_clip() {
    let Some(fbx) = corpus("fbx/MixamoNamesY.fbx") else { return };
    let project = Project::new().with("hero.fbx", std::fs::read(fbx).unwrap());
    project.run("import hero.fbx --out .");
    let found = described(&project, "hero.glb");
    assert_eq!(found["roles"]["leftHand"], "mixamorig:LeftHand");
    assert!(
        (1.8..1.9).contains(&found["height"].as_f64().unwrap())
            && found["clips"][0]["duration"].as_f64() > Some(1.0),
        "{found}"
    );
}

#[test]
fn rig_lists_what_a_model_has_and_draws_it() {
    let project = Project::new().with(
        "hero.glb",
        std::fs::read(crate::repository().join("assets/models/traveller.glb")).unwrap(),
    );
    let said = project.run("rig hero.glb").stdout;
    assert!(["m tall", "torchTip", "walk"].iter().all(|it| said.contains(it)), "{said}");
    let run = project.run("rig hero.glb --out joints.png");
    if run.stderr.contains("there is no GPU") || cfg!(not(feature = "window")) {
        return cueline_tests::skip(&run.stderr);
    }
    assert!(
        std::fs::read(project.path("joints.png")).unwrap().starts_with(b"\x89PNG"),
        "{}",
        run.stderr
    );
}
